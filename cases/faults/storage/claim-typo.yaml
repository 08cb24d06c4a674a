apiVersion: v1
kind: Namespace
metadata: {name: claim-typo}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: claim-typo}
provisioner: kubernetes.io/no-provisioner
volumeBindingMode: WaitForFirstConsumer
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: db-data, namespace: claim-typo}
spec:
  accessModes: [ReadWriteOnce]
  resources: {requests: {storage: 1Gi}}
  storageClassName: claim-typo
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: db, namespace: claim-typo}
spec:
  replicas: 1
  selector: {matchLabels: {app: db}}
  template:
    metadata: {labels: {app: db}}
    spec:
      terminationGracePeriodSeconds: 1
      volumes: [{name: data, persistentVolumeClaim: {claimName: db-date}}]
      containers:
      - name: main
        image: 10.77.0.1:5000/busybox:lab
        command: [sleep, "86400"]
        volumeMounts: [{name: data, mountPath: /data}]
