apiVersion: v1
kind: Namespace
metadata: {name: no-scheduler}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: batch, namespace: no-scheduler}
spec:
  replicas: 1
  selector: {matchLabels: {app: batch}}
  template:
    metadata: {labels: {app: batch}}
    spec:
      terminationGracePeriodSeconds: 1
      schedulerName: volcano
      containers:
      - name: main
        image: 10.77.0.1:5000/busybox:lab
        command: [sleep, "86400"]
