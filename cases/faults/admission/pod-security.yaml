apiVersion: v1
kind: Namespace
metadata: {name: pod-security, labels: {pod-security.kubernetes.io/enforce: baseline}}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: agent, namespace: pod-security}
spec:
  selector: {matchLabels: {app: agent}}
  template:
    metadata: {labels: {app: agent}}
    spec:
      terminationGracePeriodSeconds: 1
      volumes: [{name: logs, hostPath: {path: /var/log}}]
      containers:
      - name: main
        image: 10.77.0.1:5000/busybox:lab
        command: [sh, -c, 'while :; do sleep 60; done']
