apiVersion: v1
kind: Namespace
metadata: {name: long-grace}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db, namespace: long-grace}
spec:
  replicas: 1
  selector: {matchLabels: {app: db}}
  template:
    metadata: {labels: {app: db}}
    spec:
      terminationGracePeriodSeconds: 86400
      containers:
      - name: main
        image: 10.77.0.1:5000/busybox:lab
        command: [sh, -c, 'while :; do sleep 60; done']
        lifecycle: {preStop: {exec: {command: [sleep, "86400"]}}}
