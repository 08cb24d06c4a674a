apiVersion: v1
kind: Namespace
metadata: {name: label-typo}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: label-typo}
spec:
  replicas: 1
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      terminationGracePeriodSeconds: 1
      nodeSelector: {kubernetes.io/arch: amd46}
      containers:
      - name: main
        image: 10.77.0.1:5000/busybox:lab
        command: [sleep, "86400"]
