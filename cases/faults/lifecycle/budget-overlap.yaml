apiVersion: v1
kind: Namespace
metadata: {name: budget-overlap}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: budget-overlap}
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
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: first, namespace: budget-overlap}
spec: {maxUnavailable: 1, selector: {matchLabels: {app: web}}}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: second, namespace: budget-overlap}
spec: {maxUnavailable: 1, selector: {matchLabels: {app: web}}}
