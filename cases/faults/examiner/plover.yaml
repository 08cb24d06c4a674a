apiVersion: v1
kind: Namespace
metadata:
  name: plover
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: cleanup-controller
  namespace: plover
spec:
  replicas: 0
  selector:
    matchLabels:
      app: cleanup-controller
  template:
    metadata:
      labels:
        app: cleanup-controller
    spec:
      terminationGracePeriodSeconds: 1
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
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: scratch
  namespace: plover
  finalizers:
  - example.com/cleanup
spec:
  accessModes:
  - ReadWriteOnce
  storageClassName: plover-local
  resources:
    requests:
      storage: 1Gi
