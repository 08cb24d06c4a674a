apiVersion: v1
kind: Namespace
metadata:
  name: avocet
---
apiVersion: v1
kind: Service
metadata:
  name: billing
  namespace: avocet
spec:
  selector:
    app: billing
  ports:
  - name: http
    port: 80
    targetPort: 8080
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: billing
  namespace: avocet
spec:
  replicas: 1
  selector:
    matchLabels:
      app: billing
  template:
    metadata:
      labels:
        app: billing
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
  name: invoicer
  namespace: avocet
spec:
  replicas: 1
  selector:
    matchLabels:
      app: invoicer
  template:
    metadata:
      labels:
        app: invoicer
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
          value: http://billing.avocet.svc.cluster.local:8080/
