apiVersion: v1
kind: Namespace
metadata:
  name: wryneck
---
apiVersion: v1
kind: Service
metadata:
  name: tunnel
  namespace: wryneck
spec:
  selector:
    app: tunnel
  ports:
  - name: http
    port: 80
    targetPort: 8080
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: tunnel
  namespace: wryneck
spec:
  replicas: 1
  selector:
    matchLabels:
      app: tunnel
  template:
    metadata:
      labels:
        app: tunnel
    spec:
      terminationGracePeriodSeconds: 1
      initContainers:
      - name: network
        image: 10.77.0.1:5000/busybox:lab
        command:
        - sh
        - -c
        - |
          ip link set lo mtu 1400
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
