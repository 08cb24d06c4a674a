apiVersion: v1
kind: Namespace
metadata:
  name: wigeon
---
apiVersion: batch/v1
kind: Job
metadata:
  name: certgen
  namespace: wigeon
spec:
  template:
    metadata:
      labels:
        app: certgen
    spec:
      terminationGracePeriodSeconds: 1
      restartPolicy: Never
      containers:
      - name: create
        image: 10.77.0.1:5000/busybox:v1.4
        args:
        - create
        - --secret-name=webhook-tls
---
apiVersion: v1
kind: Service
metadata:
  name: webhook
  namespace: wigeon
spec:
  selector:
    app: webhook
  ports:
  - name: http
    port: 80
    targetPort: 8080
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: webhook
  namespace: wigeon
spec:
  replicas: 1
  selector:
    matchLabels:
      app: webhook
  template:
    metadata:
      labels:
        app: webhook
    spec:
      terminationGracePeriodSeconds: 1
      volumes:
      - name: tls
        secret:
          secretName: webhook-tls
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
        volumeMounts:
        - name: tls
          mountPath: /tls
