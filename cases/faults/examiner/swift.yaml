apiVersion: v1
kind: Namespace
metadata:
  name: swift
---
apiVersion: v1
kind: ResourceQuota
metadata:
  name: pods
  namespace: swift
spec:
  hard:
    pods: '1'
---
apiVersion: batch/v1
kind: Job
metadata:
  name: export
  namespace: swift
spec:
  template:
    metadata:
      labels:
        app: export
    spec:
      terminationGracePeriodSeconds: 1
      restartPolicy: Never
      initContainers:
      - name: proxy
        image: 10.77.0.1:5000/busybox:lab
        command:
        - sh
        - -c
        - |
          mkdir -p /tmp/www && echo ok > /tmp/www/index.html
          echo "listening on :8080"
          exec httpd -f -p 8080 -h /tmp/www
        restartPolicy: Always
      containers:
      - name: main
        image: 10.77.0.1:5000/busybox:lab
        command:
        - sh
        - -c
        - |
          echo "exporting"
          sleep 600
