apiVersion: v1
kind: Namespace
metadata: {name: read-only-root}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: read-only-root}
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
          mkdir -p /var/cache/web || exit 1
          exec sleep 86400
        securityContext: {readOnlyRootFilesystem: true}
