apiVersion: v1
kind: Namespace
metadata:
  name: merlin
---
apiVersion: v1
kind: Service
metadata:
  name: web
  namespace: merlin
spec:
  selector:
    app: web
  ports:
  - name: http
    port: 80
    targetPort: 8080
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  namespace: merlin
spec:
  replicas: 1
  selector:
    matchLabels:
      app: web
  template:
    metadata:
      labels:
        app: web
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
      - name: metrics
        image: 10.77.0.1:5000/busybox:lab
        command:
        - sh
        - -c
        - |
          sleep 2
          exec httpd -f -p 8080 -h /etc
