apiVersion: v1
kind: Namespace
metadata:
  name: toucan
---
apiVersion: v1
kind: Service
metadata:
  name: warehouse
  namespace: toucan
spec:
  selector:
    app: warehouse
  ports:
  - name: http
    port: 80
    targetPort: 8080
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: warehouse
  namespace: toucan
spec:
  replicas: 0
  selector:
    matchLabels:
      app: warehouse
  template:
    metadata:
      labels:
        app: warehouse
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
kind: Service
metadata:
  name: gateway
  namespace: toucan
spec:
  selector:
    app: gateway
  ports:
  - name: http
    port: 80
    targetPort: 8080
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: gateway
  namespace: toucan
spec:
  replicas: 1
  selector:
    matchLabels:
      app: gateway
  template:
    metadata:
      labels:
        app: gateway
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
          httpd -p 8080 -h /tmp/www
          while true; do
            timeout 4 wget -q -O /dev/null "$UPSTREAM_URL" || echo "error: request to $UPSTREAM_URL failed, retrying" >&2
            sleep 3
          done
        ports:
        - name: http
          containerPort: 8080
        readinessProbe:
          httpGet:
            path: /
            port: 8080
          periodSeconds: 3
        env:
        - name: UPSTREAM_URL
          value: http://warehouse.toucan.svc.cluster.local/
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: shop
  namespace: toucan
spec:
  replicas: 1
  selector:
    matchLabels:
      app: shop
  template:
    metadata:
      labels:
        app: shop
    spec:
      terminationGracePeriodSeconds: 1
      containers:
      - name: main
        image: 10.77.0.1:5000/busybox:lab
        command:
        - sh
        - -c
        - |
          while timeout 4 wget -q -O /dev/null "$UPSTREAM_URL"; do sleep 5; done
          echo "fatal: request to $UPSTREAM_URL failed" >&2
          exit 1
        env:
        - name: UPSTREAM_URL
          value: http://gateway.toucan.svc.cluster.local/stock
