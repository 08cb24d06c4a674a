apiVersion: v1
kind: Namespace
metadata:
  name: linnet
---
apiVersion: v1
kind: Service
metadata:
  name: users
  namespace: linnet
spec:
  selector:
    app: users
  ports:
  - name: http
    port: 80
    targetPort: 8080
---
apiVersion: v1
kind: Service
metadata:
  name: tokens
  namespace: linnet
spec:
  selector:
    app: tokens
  ports:
  - name: http
    port: 80
    targetPort: 8080
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: users
  namespace: linnet
spec:
  replicas: 1
  selector:
    matchLabels:
      app: users
  template:
    metadata:
      labels:
        app: users
    spec:
      terminationGracePeriodSeconds: 1
      initContainers:
      - name: prepare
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
          value: http://tokens.linnet.svc.cluster.local/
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
apiVersion: apps/v1
kind: Deployment
metadata:
  name: tokens
  namespace: linnet
spec:
  replicas: 1
  selector:
    matchLabels:
      app: tokens
  template:
    metadata:
      labels:
        app: tokens
    spec:
      terminationGracePeriodSeconds: 1
      initContainers:
      - name: prepare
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
          value: http://users.linnet.svc.cluster.local/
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
