apiVersion: v1
kind: Namespace
metadata:
  name: warbler
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: audit
  namespace: warbler
spec:
  selector:
    matchLabels:
      app: audit
  template:
    metadata:
      labels:
        app: audit
    spec:
      terminationGracePeriodSeconds: 1
      nodeSelector:
        node-role.kubernetes.io/master: ''
      tolerations:
      - operator: Exists
      containers:
      - name: main
        image: 10.77.0.1:5000/busybox:lab
        command:
        - sh
        - -c
        - |
          while true; do sleep 3600; done
