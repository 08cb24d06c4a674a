apiVersion: v1
kind: Namespace
metadata: {name: evictable}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: evictable}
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
metadata: {name: web, namespace: evictable}
spec: {maxUnavailable: 10%, selector: {matchLabels: {app: web}}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: idle, namespace: evictable}
spec:
  replicas: 0
  selector: {matchLabels: {app: idle}}
  template:
    metadata: {labels: {app: idle}}
    spec:
      terminationGracePeriodSeconds: 1
      containers:
      - name: main
        image: 10.77.0.1:5000/busybox:lab
        command: [sh, -c, 'while :; do sleep 60; done']
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: idle, namespace: evictable}
spec: {minAvailable: 1, selector: {matchLabels: {app: idle}}}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: kept, namespace: evictable, finalizers: [example.org/keep]}
