apiVersion: v1
kind: Namespace
metadata:
  name: weaver
---
apiVersion: v1
kind: Service
metadata:
  name: renderer
  namespace: weaver
spec:
  selector:
    app: renderer
  ports:
  - name: http
    port: 80
    targetPort: 8080
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: renderer
  namespace: weaver
spec:
  replicas: 1
  selector:
    matchLabels:
      app: renderer
  template:
    metadata:
      labels:
        app: renderer
    spec:
      terminationGracePeriodSeconds: 1
      initContainers:
      - name: prepare
        image: 10.77.0.1:5000/busybox:lab
        command:
        - sh
        - -c
        - |
          echo {} > /work/config.json
        volumeMounts:
        - name: work
          mountPath: /work
      volumes:
      - name: work
        emptyDir: {}
      containers:
      - name: main
        image: 10.77.0.1:5000/busybox:lab
        command:
        - sh
        - -c
        - |
          until [ -f /work/config.json ]; do
            echo "waiting for /work/config.json"
            sleep 3
          done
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
        volumeMounts:
        - name: work
          mountPath: /shared
