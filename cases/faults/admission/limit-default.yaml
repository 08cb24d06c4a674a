apiVersion: v1
kind: Namespace
metadata: {name: limit-default}
---
apiVersion: v1
kind: LimitRange
metadata: {name: bounds, namespace: limit-default}
spec: {limits: [{type: Container, default: {memory: 64Mi}}]}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: limit-default}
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
        command: [sh, -c, 'while :; do sleep 60; done']
        resources: {requests: {memory: 96Mi}}
