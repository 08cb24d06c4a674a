apiVersion: v1
kind: Namespace
metadata: {name: old-revision}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db, namespace: old-revision}
spec:
  selector: {matchLabels: {app: db}}
  template:
    metadata: {labels: {app: db}}
    spec:
      terminationGracePeriodSeconds: 1
      containers:
      - name: main
        image: 10.77.0.1:5000/busybox:labx
        command:
        - sh
        - -c
        - |
          exec sleep 86400
