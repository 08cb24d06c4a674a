apiVersion: v1
kind: Namespace
metadata: {name: budget-percent}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: budget-percent}
spec:
  replicas: 2
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      terminationGracePeriodSeconds: 1
      containers:
      - name: main
        image: 10.77.0.1:5000/busybox:lab
        command: [sh, -c, 'while :; do sleep 60; done']
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: web, namespace: budget-percent}
spec: {minAvailable: 80%, selector: {matchLabels: {app: web}}}
