apiVersion: v1
kind: Namespace
metadata: {name: probe-path}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: probe-path}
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
          mkdir -p /tmp && echo ok > /tmp/healthz
          echo "listening on :8080"
          exec httpd -f -p 8080 -h /tmp
        livenessProbe: {httpGet: {path: /health, port: 8080}, periodSeconds: 3}
