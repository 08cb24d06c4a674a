apiVersion: v1
kind: Namespace
metadata: {name: cpu-unit}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: cpu-unit}
spec:
  replicas: 1
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      terminationGracePeriodSeconds: 1
      containers:
      - name: main
        image: 10.77.0.1:5000/busybox:lab
        command: [sleep, "86400"]
        resources: {requests: {cpu: "500"}}
