apiVersion: v1
kind: Namespace
metadata:
  name: thrush
---
apiVersion: v1
kind: Service
metadata:
  name: docs
  namespace: thrush
spec:
  selector:
    app: docs
  ports:
  - name: http
    port: 80
    targetPort: 8080
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: docs
  namespace: thrush
spec:
  replicas: 1
  selector:
    matchLabels:
      app: docs
  template:
    metadata:
      labels:
        app: docs
    spec:
      terminationGracePeriodSeconds: 60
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
        livenessProbe:
          httpGet:
            path: /healthz
            port: 8080
          periodSeconds: 5
