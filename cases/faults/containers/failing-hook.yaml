apiVersion: v1
kind: Namespace
metadata: {name: failing-hook}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: failing-hook}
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
          exec sleep 86400
        lifecycle: {postStart: {exec: {command: [sh, -c, "cp /seed/data /tmp"]}}}
