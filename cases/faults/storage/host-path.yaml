apiVersion: v1
kind: Namespace
metadata: {name: host-path}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: agent, namespace: host-path}
spec:
  replicas: 1
  selector: {matchLabels: {app: agent}}
  template:
    metadata: {labels: {app: agent}}
    spec:
      terminationGracePeriodSeconds: 1
      volumes: [{name: data, hostPath: {path: /srv/agent, type: Directory}}]
      containers:
      - name: main
        image: 10.77.0.1:5000/busybox:lab
        command: [sleep, "86400"]
        volumeMounts: [{name: data, mountPath: /data}]
