apiVersion: v1
kind: Namespace
metadata: {name: misspelt-variable}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: misspelt-variable}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      terminationGracePeriodSeconds: 1
      containers:
      - name: main
        image: 10.77.0.1:5000/busybox:lab
        command:
        - sh
        - -c
        - |
          : "${QUEUE_NAME:?is required}"
          exec sleep 86400
        env: [{name: QEUE_NAME, value: jobs}]
