apiVersion: v1
kind: Namespace
metadata: {name: wrong-mode}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: wrong-mode}
provisioner: kubernetes.io/no-provisioner
volumeBindingMode: WaitForFirstConsumer
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: wrong-mode}
spec:
  storageClassName: wrong-mode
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
metadata: {name: data, namespace: wrong-mode}
spec:
  accessModes: [ReadWriteMany]
  resources: {requests: {storage: 1Gi}}
  storageClassName: wrong-mode
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: db, namespace: wrong-mode}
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
