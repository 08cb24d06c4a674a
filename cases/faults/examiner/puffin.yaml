apiVersion: v1
kind: Namespace
metadata:
  name: puffin
---
apiVersion: v1
kind: Service
metadata:
  name: ledger
  namespace: puffin
spec:
  selector:
    app: ledger
  ports:
  - name: http
    port: 80
    targetPort: 8080
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: ledger
  namespace: puffin
spec:
  replicas: 1
  selector:
    matchLabels:
      app: ledger
  template:
    metadata:
      labels:
        app: ledger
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
kind: Secret
metadata:
  name: ledger-address
  namespace: puffin
data:
  host: bGVkZ2VyCg==
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: teller
  namespace: puffin
spec:
  replicas: 1
  selector:
    matchLabels:
      app: teller
  template:
    metadata:
      labels:
        app: teller
    spec:
      terminationGracePeriodSeconds: 1
      containers:
      - name: main
        image: 10.77.0.1:5000/busybox:lab
        command:
        - sh
        - -c
        - |
          UPSTREAM_URL="http://$LEDGER_HOST/"
          while timeout 4 wget -q -O /dev/null "$UPSTREAM_URL"; do sleep 5; done
          echo "fatal: request to $UPSTREAM_URL failed" >&2
          exit 1
        env:
        - name: LEDGER_HOST
          valueFrom:
            secretKeyRef:
              name: ledger-address
              key: host
