apiVersion: v1
kind: Namespace
metadata: {name: quota-full}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: share, namespace: quota-full}
spec: {hard: {requests.memory: 64Mi}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: cache, namespace: quota-full}
spec:
  replicas: 1
  selector: {matchLabels: {app: cache}}
  template:
    metadata: {labels: {app: cache}}
    spec:
      terminationGracePeriodSeconds: 1
      containers:
      - name: main
        image: 10.77.0.1:5000/busybox:lab
        command: [sh, -c, 'while :; do sleep 60; done']
        resources: {requests: {memory: 48Mi}}
