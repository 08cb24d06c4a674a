apiVersion: v1
kind: Namespace
metadata: {name: scaler-request}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: scaler-request}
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
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: web, namespace: scaler-request}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  maxReplicas: 3
