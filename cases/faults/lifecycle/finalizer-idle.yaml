apiVersion: v1
kind: Namespace
metadata: {name: finalizer-idle}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: backup-operator, namespace: finalizer-idle}
spec:
  replicas: 0
  selector: {matchLabels: {app: backup-operator}}
  template:
    metadata: {labels: {app: backup-operator}}
    spec:
      terminationGracePeriodSeconds: 1
      containers:
      - name: main
        image: 10.77.0.1:5000/busybox:lab
        command: [sh, -c, 'while :; do sleep 60; done']
---
apiVersion: v1
kind: ConfigMap
metadata: {name: plan, namespace: finalizer-idle, finalizers: [backup.example.com/snapshot]}
