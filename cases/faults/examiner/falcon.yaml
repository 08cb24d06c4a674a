apiVersion: v1
kind: Namespace
metadata:
  name: falcon
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: router-config
  namespace: falcon
data:
  config.yml: |
    routes: []
---
apiVersion: v1
kind: Service
metadata:
  name: router
  namespace: falcon
spec:
  selector:
    app: router
  ports:
  - name: http
    port: 80
    targetPort: 8080
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: router
  namespace: falcon
spec:
  replicas: 1
  selector:
    matchLabels:
      app: router
  template:
    metadata:
      labels:
        app: router
    spec:
      terminationGracePeriodSeconds: 1
      volumes:
      - name: config
        configMap:
          name: router-config
      containers:
      - name: main
        image: 10.77.0.1:5000/busybox:lab
        command:
        - sh
        - -c
        - |
          cat /etc/router/config.yaml >/dev/null || exit 1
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
        - name: config
          mountPath: /etc/router
