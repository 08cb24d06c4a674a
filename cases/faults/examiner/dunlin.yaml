apiVersion: v1
kind: Namespace
metadata:
  name: dunlin
---
apiVersion: v1
kind: Service
metadata:
  name: wiki
  namespace: dunlin
spec:
  selector:
    app: wiki
  ports:
  - name: http
    port: 80
    targetPort: 8080
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: wiki
  namespace: dunlin
spec:
  replicas: 1
  selector:
    matchLabels:
      app: wiki
  template:
    metadata:
      labels:
        app: wiki
    spec:
      terminationGracePeriodSeconds: 1
      containers:
      - name: main
        image: 10.77.0.1:5000/busybox:lab
        command:
        - sh
        - -c
        - |
          echo "migrating the database"
          sleep 40
          mkdir -p /tmp/www && echo ok > /tmp/www/index.html
          echo "listening on :8080"
          exec httpd -f -p 8080 -h /tmp/www
        ports:
        - containerPort: 8080
        livenessProbe:
          httpGet:
            path: /
            port: 8080
          periodSeconds: 3
          initialDelaySeconds: 5
          failureThreshold: 3
