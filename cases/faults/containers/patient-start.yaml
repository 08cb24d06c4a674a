apiVersion: v1
kind: Namespace
metadata: {name: patient-start}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: patient-start}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      terminationGracePeriodSeconds: 1
      imagePullSecrets: [{name: unused}]
      containers:
      - name: main
        image: 10.77.0.1:5000/busybox:lab
        command:
        - sh
        - -c
        - |
          echo "loading index"
          sleep 550
          mkdir -p /tmp && echo ok > /tmp/healthz
          echo "listening on :8080"
          exec httpd -f -p 8080 -h /tmp
        envFrom: [{secretRef: {name: overrides, optional: true}}]
        startupProbe: {tcpSocket: {port: 8080}, periodSeconds: 10, failureThreshold: 60}
        livenessProbe: {tcpSocket: {port: 8080}, periodSeconds: 3}
