apiVersion: v1
kind: Namespace
metadata: {name: noisy-log}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: noisy-log}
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
          cat /etc/web/local.conf
          touch /var/marker
          echo "warning: LOG_LEVEL is not set"
          exec sleep 86400
        securityContext: {readOnlyRootFilesystem: true}
