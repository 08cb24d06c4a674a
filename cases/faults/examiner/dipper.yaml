apiVersion: v1
kind: Namespace
metadata:
  name: dipper
---
apiVersion: v1
kind: Service
metadata:
  name: sessions
  namespace: dipper
spec:
  selector:
    app: sessions
  ports:
  - name: http
    port: 80
    targetPort: 8080
    protocol: UDP
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: sessions
  namespace: dipper
spec:
  replicas: 1
  selector:
    matchLabels:
      app: sessions
  template:
    metadata:
      labels:
        app: sessions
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
  name: login
  namespace: dipper
spec:
  selector:
    app: login
  ports:
  - name: http
    port: 80
    targetPort: 8080
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: login
  namespace: dipper
spec:
  replicas: 1
  selector:
    matchLabels:
      app: login
  template:
    metadata:
      labels:
        app: login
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
          value: http://sessions.dipper.svc.cluster.local/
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
  name: edge
  namespace: dipper
spec:
  replicas: 1
  selector:
    matchLabels:
      app: edge
  template:
    metadata:
      labels:
        app: edge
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
          value: http://login.dipper.svc.cluster.local/
