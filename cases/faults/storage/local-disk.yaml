apiVersion: v1
kind: Namespace
metadata: {name: local-disk}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: local-disk}
provisioner: kubernetes.io/no-provisioner
volumeBindingMode: WaitForFirstConsumer
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: local-disk}
spec:
  storageClassName: local-disk
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  local: {path: /tmp}
  nodeAffinity:
    required:
      nodeSelectorTerms:
      - matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [node2]}]
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data, namespace: local-disk}
spec:
  accessModes: [ReadWriteOnce]
  resources: {requests: {storage: 1Gi}}
  storageClassName: local-disk
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: db, namespace: local-disk}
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
