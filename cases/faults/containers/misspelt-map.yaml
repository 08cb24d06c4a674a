apiVersion: v1
kind: Namespace
metadata: {name: misspelt-map}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: web-config, namespace: misspelt-map}
data: {a: b}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: misspelt-map}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      terminationGracePeriodSeconds: 1
      volumes: [{name: config, configMap: {name: web-confg}}]
      containers:
      - name: main
        image: 10.77.0.1:5000/busybox:lab
        command:
        - sh
        - -c
        - |
          exec sleep 86400
        volumeMounts: [{name: config, mountPath: /etc/web}]
