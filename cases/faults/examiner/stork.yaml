apiVersion: v1
kind: Namespace
metadata:
  name: stork
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: stork-local
provisioner: kubernetes.io/no-provisioner
volumeBindingMode: WaitForFirstConsumer
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: stork-disk
spec:
  capacity:
    storage: 1Gi
  accessModes:
  - ReadWriteOnce
  storageClassName: stork-local
  hostPath:
    path: /tmp
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: spare
  namespace: stork
spec:
  accessModes:
  - ReadWriteOnce
  storageClassName: stork-local
  resources:
    requests:
      storage: 1Gi
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: exporter-windows
  namespace: stork
spec:
  selector:
    matchLabels:
      app: exporter-windows
  template:
    metadata:
      labels:
        app: exporter-windows
    spec:
      terminationGracePeriodSeconds: 1
      nodeSelector:
        kubernetes.io/os: windows
      containers:
      - name: main
        image: 10.77.0.1:5000/busybox:lab
        command:
        - sh
        - -c
        - |
          mkdir -p /tmp/www && echo ok > /tmp/www/index.html
          echo "listening on :8080"
          exec httpd -f -p 8080 -h /tmp/www
        ports:
        - name: http
          containerPort: 8080
        readinessProbe:
          httpGet:
            path: /
            port: 8080
          periodSeconds: 3
