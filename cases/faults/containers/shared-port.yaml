apiVersion: v1
kind: Namespace
metadata: {name: shared-port}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: shared-port}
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
        ports: [{containerPort: 8080}]
      - name: metrics
        image: 10.77.0.1:5000/busybox:lab
        command:
        - sh
        - -c
        - |
          sleep 2
          exec httpd -f -p 8080
