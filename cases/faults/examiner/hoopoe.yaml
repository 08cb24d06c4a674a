apiVersion: v1
kind: Namespace
metadata:
  name: hoopoe
---
apiVersion: v1
kind: Service
metadata:
  name: node-cache
  namespace: hoopoe
spec:
  selector:
    app: node-cache
  ports:
  - name: http
    port: 80
    targetPort: 8080
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: node-cache
  namespace: hoopoe
spec:
  selector:
    matchLabels:
      app: node-cache
  template:
    metadata:
      labels:
        app: node-cache
    spec:
      terminationGracePeriodSeconds: 1
      nodeSelector:
        example.com/storage-tier: fast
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
  name: builder
  namespace: hoopoe
spec:
  replicas: 1
  selector:
    matchLabels:
      app: builder
  template:
    metadata:
      labels:
        app: builder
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
          value: http://node-cache.hoopoe.svc.cluster.local/
