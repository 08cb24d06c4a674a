apiVersion: v1
kind: Namespace
metadata: {name: no-path}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: no-path}
provisioner: kubernetes.io/no-provisioner
volumeBindingMode: WaitForFirstConsumer
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: no-path}
spec:
  storageClassName: no-path
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  local: {path: /mnt/disks/ssd1}
  nodeAffinity:
    required:
      nodeSelectorTerms:
      - matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [node2]}]
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data, namespace: no-path}
spec:
  accessModes: [ReadWriteOnce]
  resources: {requests: {storage: 1Gi}}
  storageClassName: no-path
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: db, namespace: no-path}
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
