apiVersion: v1
kind: Namespace
metadata: {name: probe-impatient}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: probe-impatient}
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
          echo "loading index"
          sleep 40
          mkdir -p /tmp && echo ok > /tmp/healthz
          echo "listening on :8080"
          exec httpd -f -p 8080 -h /tmp
        ports: [{containerPort: 8080}]
        livenessProbe: {tcpSocket: {port: 8080}, initialDelaySeconds: 3, periodSeconds: 3}
