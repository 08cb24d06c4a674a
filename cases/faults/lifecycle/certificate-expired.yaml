apiVersion: v1
kind: Namespace
metadata: {name: certificate-expired}
---
apiVersion: v1
kind: Service
metadata: {name: api, namespace: certificate-expired}
spec: {selector: {app: api}, ports: [{port: 443, targetPort: 8443}]}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: api, namespace: certificate-expired}
spec:
  replicas: 1
  selector: {matchLabels: {app: api}}
  template:
    metadata: {labels: {app: api}}
    spec:
      terminationGracePeriodSeconds: 1
      volumes: [{name: tls, secret: {secretName: api-tls}}]
      containers:
      - name: main
        image: 10.77.0.1:5000/busybox:lab
        command: [sh, -c, 'while :; do sleep 60; done']
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: client, namespace: certificate-expired}
spec:
  replicas: 1
  selector: {matchLabels: {app: client}}
  template:
    metadata: {labels: {app: client}}
    spec:
      terminationGracePeriodSeconds: 1
      containers:
      - name: main
        image: 10.77.0.1:5000/busybox:lab
        command: [sh, -c, 'echo "Get https://api:443/: x509: certificate has expired or is not yet valid"; exit 1']
