apiVersion: v1
kind: Namespace
metadata: {name: no-gpu}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: train, namespace: no-gpu}
spec:
  replicas: 1
  selector: {matchLabels: {app: train}}
  template:
    metadata: {labels: {app: train}}
    spec:
      terminationGracePeriodSeconds: 1
      containers:
      - name: main
        image: 10.77.0.1:5000/busybox:lab
        command: [sleep, "86400"]
        resources: {limits: {nvidia.com/gpu: 1}}
