apiVersion: v1
kind: Namespace
metadata: {name: unsafe-sysctl}
---
apiVersion: v1
kind: Pod
metadata: {name: web, namespace: unsafe-sysctl}
spec:
  terminationGracePeriodSeconds: 1
  securityContext: {sysctls: [{name: net.core.somaxconn, value: "1024"}]}
  containers:
  - name: main
    image: 10.77.0.1:5000/busybox:lab
    command:
    - sh
    - -c
    - |
      exec sleep 86400
