apiVersion: v1
kind: Namespace
metadata: {name: quota-surge}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: share, namespace: quota-surge}
spec: {hard: {pods: 1}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: quota-surge}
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
