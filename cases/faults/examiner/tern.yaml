apiVersion: v1
kind: Namespace
metadata:
  name: tern
---
apiVersion: v1
kind: Service
metadata:
  name: directory
  namespace: tern
spec:
  selector:
    app: directory
  ports:
  - name: http
    port: 80
    targetPort: 8080
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: directory
  namespace: tern
spec:
  replicas: 1
  selector:
    matchLabels:
      app: directory
  template:
    metadata:
      labels:
        app: directory
    spec:
      terminationGracePeriodSeconds: 1
      containers:
      - name: main
        image: 10.77.0.1:5000/busybox:lab
        command:
        - sh
        - -c
        - |
          sleep 9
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
apiVersion: apps/v1
kind: Deployment
metadata:
  name: sync
  namespace: tern
spec:
  replicas: 1
  selector:
    matchLabels:
      app: sync
  template:
    metadata:
      labels:
        app: sync
    spec:
      terminationGracePeriodSeconds: 1
      containers:
      - name: main
        image: 10.77.0.1:5000/busybox:lab
        command:
        - sh
        - -c
        - |
          while true; do
            timeout 4 wget -q -O /dev/null "$UPSTREAM_URL" || echo "error: request to $UPSTREAM_URL failed, retrying" >&2
            sleep 3
          done
        env:
        - name: UPSTREAM_URL
          value: http://directory.tern.svc.cluster.local/
