apiVersion: v1
kind: Namespace
metadata:
  name: oriole
---
apiVersion: v1
kind: Service
metadata:
  name: queue
  namespace: oriole
spec:
  selector:
    app: queue
  ports:
  - name: http
    port: 80
    targetPort: 8080
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: queue
  namespace: oriole
spec:
  replicas: 1
  selector:
    matchLabels:
      app: queue
  template:
    metadata:
      labels:
        app: queue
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
kind: ConfigMap
metadata:
  name: worker-settings
  namespace: oriole
data:
  UPSTREAM_URL: http://localhost:8080/
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: worker
  namespace: oriole
spec:
  replicas: 1
  selector:
    matchLabels:
      app: worker
  template:
    metadata:
      labels:
        app: worker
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
        envFrom:
        - configMapRef:
            name: worker-settings
