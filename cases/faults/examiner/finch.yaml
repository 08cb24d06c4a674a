apiVersion: v1
kind: Namespace
metadata:
  name: finch
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: scripts
  namespace: finch
data:
  start.sh: |
    #!/bin/sh
    mkdir -p /tmp/www && echo ok > /tmp/www/index.html
    echo "listening on :8080"
    exec httpd -f -p 8080 -h /tmp/www
---
apiVersion: v1
kind: Service
metadata:
  name: runner
  namespace: finch
spec:
  selector:
    app: runner
  ports:
  - name: http
    port: 80
    targetPort: 8080
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: runner
  namespace: finch
spec:
  replicas: 1
  selector:
    matchLabels:
      app: runner
  template:
    metadata:
      labels:
        app: runner
    spec:
      terminationGracePeriodSeconds: 1
      volumes:
      - name: scripts
        configMap:
          name: scripts
      containers:
      - name: main
        image: 10.77.0.1:5000/busybox:lab
        command:
        - /scripts/start.sh
        ports:
        - name: http
          containerPort: 8080
        readinessProbe:
          httpGet:
            path: /
            port: 8080
          periodSeconds: 3
        volumeMounts:
        - name: scripts
          mountPath: /scripts
