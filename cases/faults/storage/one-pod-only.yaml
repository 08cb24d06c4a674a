apiVersion: v1
kind: Namespace
metadata: {name: one-pod-only}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: one-pod-only}
provisioner: kubernetes.io/no-provisioner
volumeBindingMode: WaitForFirstConsumer
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: one-pod-only}
spec:
  storageClassName: one-pod-only
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOncePod]
  local: {path: /tmp}
  nodeAffinity:
    required:
      nodeSelectorTerms:
      - matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [node2]}]
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data, namespace: one-pod-only}
spec:
  accessModes: [ReadWriteOncePod]
  resources: {requests: {storage: 1Gi}}
  storageClassName: one-pod-only
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: db, namespace: one-pod-only}
spec:
  replicas: 2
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
