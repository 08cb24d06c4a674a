apiVersion: v1
kind: Namespace
metadata: {name: root-image}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: root-image}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      terminationGracePeriodSeconds: 1
      securityContext: {runAsNonRoot: true}
      containers:
      - name: main
        image: 10.77.0.1:5000/busybox:lab
        command:
        - sh
        - -c
        - |
          exec sleep 86400
