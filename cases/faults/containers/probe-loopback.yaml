apiVersion: v1
kind: Namespace
metadata: {name: probe-loopback}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: probe-loopback}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      terminationGracePeriodSeconds: 1
      containers:
      - name: main
        image: 10.77.0.1:5000/busybox:lab
        command:
        - sh
        - -c
        - |
          echo "listening on 127.0.0.1:8080"
          exec httpd -f -p 127.0.0.1:8080
        readinessProbe: {tcpSocket: {port: 8080}, periodSeconds: 3}
