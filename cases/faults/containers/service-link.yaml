apiVersion: v1
kind: Namespace
metadata: {name: service-link}
---
apiVersion: v1
kind: Service
metadata: {name: cache, namespace: service-link}
spec: {selector: {app: cache}, ports: [{port: 8080}]}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: cache, namespace: service-link}
spec:
  selector: {matchLabels: {app: cache}}
  template:
    metadata: {labels: {app: cache}}
    spec:
      terminationGracePeriodSeconds: 1
      containers:
      - name: main
        image: 10.77.0.1:5000/busybox:lab
        command:
        - sh
        - -c
        - |
          case "${CACHE_PORT:-8080}" in *[!0-9]*) echo "fatal: invalid port \"$CACHE_PORT\""; exit 1; esac
          mkdir -p /tmp && echo ok > /tmp/healthz
          echo "listening on :8080"
          exec httpd -f -p 8080 -h /tmp
