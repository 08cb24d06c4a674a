apiVersion: v1
kind: Namespace
metadata: {name: other-file-name}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: settings, namespace: other-file-name}
data: {app.yml: "a: b"}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: other-file-name}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      terminationGracePeriodSeconds: 1
      volumes: [{name: config, configMap: {name: settings}}]
      containers:
      - name: main
        image: 10.77.0.1:5000/busybox:lab
        command:
        - sh
        - -c
        - |
          cat /etc/web/app.yaml || exit 1
          exec sleep 86400
        volumeMounts: [{name: config, mountPath: /etc/web}]
