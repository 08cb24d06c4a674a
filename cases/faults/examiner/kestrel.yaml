apiVersion: v1
kind: Namespace
metadata:
  name: kestrel
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: kestrel-disk
spec:
  capacity:
    storage: 1Gi
  accessModes:
  - ReadWriteOnce
  storageClassName: kestrel-local
  hostPath:
    path: /tmp
  persistentVolumeReclaimPolicy: Retain
  claimRef:
    namespace: kestrel
    name: data
    uid: 5d0c7a52-3f0b-4a4e-9a53-0c1f6b1e7a10
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data
  namespace: kestrel
spec:
  accessModes:
  - ReadWriteOnce
  storageClassName: kestrel-local
  resources:
    requests:
      storage: 1Gi
---
apiVersion: v1
kind: Service
metadata:
  name: database
  namespace: kestrel
spec:
  selector:
    app: database
  ports:
  - name: http
    port: 80
    targetPort: 8080
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: database
  namespace: kestrel
spec:
  replicas: 1
  selector:
    matchLabels:
      app: database
  template:
    metadata:
      labels:
        app: database
    spec:
      terminationGracePeriodSeconds: 1
      volumes:
      - name: data
        persistentVolumeClaim:
          claimName: data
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
        volumeMounts:
        - name: data
          mountPath: /data
          readOnly: true
