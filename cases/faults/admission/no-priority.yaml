apiVersion: v1
kind: Namespace
metadata: {name: no-priority}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db, namespace: no-priority}
spec:
  replicas: 1
  selector: {matchLabels: {app: db}}
  template:
    metadata: {labels: {app: db}}
    spec:
      terminationGracePeriodSeconds: 1
      priorityClassName: business-critical
      containers:
      - name: main
        image: 10.77.0.1:5000/busybox:lab
        command: [sh, -c, 'while :; do sleep 60; done']
