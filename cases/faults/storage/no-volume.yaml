apiVersion: v1
kind: Namespace
metadata: {name: no-volume}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data, namespace: no-volume}
spec:
  accessModes: [ReadWriteOnce]
  resources: {requests: {storage: 1Gi}}
  volumeName: no-volume-disk
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: db, namespace: no-volume}
spec:
  replicas: 1
  selector: {matchLabels: {app: db}}
  template:
    metadata: {labels: {app: db}}
    spec:
      terminationGracePeriodSeconds: 1
      volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
      containers:
      - name: main
        image: 10.77.0.1:5000/busybox:lab
        command: [sleep, "86400"]
        volumeMounts: [{name: data, mountPath: /data}]
