apiVersion: v1
kind: Namespace
metadata:
  name: vireo
---
apiVersion: v1
kind: Service
metadata:
  name: registry
  namespace: vireo
spec:
  selector:
    app: registry
  ports:
  - name: http
    port: 80
    targetPort: 8080
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: registry
  namespace: vireo
spec:
  replicas: 1
  selector:
    matchLabels:
      app: registry
  template:
    metadata:
      labels:
        app: registry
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
apiVersion: apps/v1
kind: Deployment
metadata:
  name: mirror
  namespace: vireo
spec:
  replicas: 1
  selector:
    matchLabels:
      app: mirror
  template:
    metadata:
      labels:
        app: mirror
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
          value: http://registry.vireo.svc.cluster.local/api/v2/status
