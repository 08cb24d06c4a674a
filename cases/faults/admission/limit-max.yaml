apiVersion: v1
kind: Namespace
metadata: {name: limit-max}
---
apiVersion: v1
kind: LimitRange
metadata: {name: bounds, namespace: limit-max}
spec: {limits: [{type: Container, max: {memory: 128Mi}}]}
---
apiVersion: batch/v1
kind: Job
metadata: {name: import, namespace: limit-max}
spec:
  template:
    metadata: {labels: {app: import}}
    spec:
      terminationGracePeriodSeconds: 1
      restartPolicy: Never
      containers:
      - name: main
        image: 10.77.0.1:5000/busybox:lab
        command: [sh, -c, 'while :; do sleep 60; done']
        resources: {limits: {memory: 512Mi}}
