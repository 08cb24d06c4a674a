apiVersion: v1
kind: Namespace
metadata:
  name: whimbrel
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: orders
  namespace: whimbrel
spec:
  replicas: 1
  selector:
    matchLabels:
      app: orders
  template:
    metadata:
      labels:
        app: orders
    spec:
      terminationGracePeriodSeconds: 1
      initContainers:
      - name: migrate
        image: 10.77.0.1:5000/busybox:lab
        command:
        - sh
        - -c
        - |
          until timeout 4 wget -q -O /dev/null "$UPSTREAM_URL"; do
            echo "waiting for $UPSTREAM_URL"
            sleep 3
          done
        env:
        - name: UPSTREAM_URL
          value: http://127.0.0.1:8080/
      containers:
      - name: main
        image: 10.77.0.1:5000/busybox:lab
        command:
        - sh
        - -c
        - |
          while true; do sleep 3600; done
      - name: proxy
        image: 10.77.0.1:5000/busybox:lab
        command:
        - sh
        - -c
        - |
          mkdir -p /tmp/www && echo ok > /tmp/www/index.html
          echo "listening on :8080"
          exec httpd -f -p 8080 -h /tmp/www
        ports:
        - containerPort: 8080
