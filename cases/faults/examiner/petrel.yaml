apiVersion: v1
kind: Namespace
metadata:
  name: petrel
---
apiVersion: batch/v1
kind: Job
metadata:
  name: backup
  namespace: petrel
spec:
  template:
    metadata:
      labels:
        app: backup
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
          echo "backup written"
      - name: proxy
        image: 10.77.0.1:5000/busybox:lab
        command:
        - sh
        - -c
        - |
          mkdir -p /tmp/www && echo ok > /tmp/www/index.html
          echo "listening on :8080"
          exec httpd -f -p 8080 -h /tmp/www
