apiVersion: v1
kind: Namespace
metadata:
  name: robin
---
apiVersion: v1
kind: Service
metadata:
  name: preview
  namespace: robin
spec:
  selector:
    app: preview
  ports:
  - name: http
    port: 80
    targetPort: 8080
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: preview
  namespace: robin
spec:
  replicas: 0
  selector:
    matchLabels:
      app: preview
  template:
    metadata:
      labels:
        app: preview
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
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: preview
  namespace: robin
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app: preview
---
apiVersion: batch/v1
kind: CronJob
metadata:
  name: report
  namespace: robin
spec:
  schedule: '* * * * *'
  suspend: true
  jobTemplate:
    spec:
      template:
        metadata:
          labels:
            app: report
        spec:
          terminationGracePeriodSeconds: 1
          restartPolicy: Never
          containers:
          - name: main
            image: 10.77.0.1:5000/busybox:lab
            command:
            - sh
            - -c
            - |
              echo done
