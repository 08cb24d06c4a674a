apiVersion: v1
kind: Namespace
metadata: {name: no-account}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: billing, namespace: no-account}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: no-account}
spec:
  replicas: 1
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      terminationGracePeriodSeconds: 1
      serviceAccountName: biling
      containers:
      - name: main
        image: 10.77.0.1:5000/busybox:lab
        command: [sh, -c, 'while :; do sleep 60; done']
