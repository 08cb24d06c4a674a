apiVersion: v1
kind: Namespace
metadata: {name: unused-claim}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: unused-claim}
provisioner: kubernetes.io/no-provisioner
volumeBindingMode: WaitForFirstConsumer
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: spare, namespace: unused-claim}
spec:
  accessModes: [ReadWriteOnce]
  resources: {requests: {storage: 1Gi}}
  storageClassName: unused-claim
