apiVersion: v1
kind: Namespace
metadata: {name: port-held}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: edge, namespace: port-held}
spec:
  replicas: 3
  selector: {matchLabels: {app: edge}}
  template:
    metadata: {labels: {app: edge}}
    spec:
      terminationGracePeriodSeconds: 1
      containers:
      - name: main
        image: 10.77.0.1:5000/busybox:lab
        command: [sleep, "86400"]
        ports: [{containerPort: 80, hostPort: 18471}]
