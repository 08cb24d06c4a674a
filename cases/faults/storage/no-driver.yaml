apiVersion: v1
kind: Namespace
metadata: {name: no-driver}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: no-driver}
spec:
  replicas: 1
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      terminationGracePeriodSeconds: 1
      volumes: [{name: data, csi: {driver: secrets.csi.example.com}}]
      containers:
      - name: main
        image: 10.77.0.1:5000/busybox:lab
        command: [sleep, "86400"]
        volumeMounts: [{name: data, mountPath: /data}]
