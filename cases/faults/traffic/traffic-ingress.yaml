apiVersion: v1
kind: Namespace
metadata: {name: traffic-ingress}
---
apiVersion: v1
kind: Service
metadata: {name: orders, namespace: traffic-ingress}
spec: {selector: {app: orders}, ports: [{port: 80, targetPort: 8080}]}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: orders, namespace: traffic-ingress}
spec:
  selector: {matchLabels: {app: orders}}
  template:
    metadata: {labels: {app: orders}}
    spec:
      terminationGracePeriodSeconds: 1
      containers:
      - name: main
        image: 10.77.0.1:5000/busybox:lab
        ports: [{name: http, containerPort: 8080}]
        readinessProbe: {tcpSocket: {port: 8080}, periodSeconds: 5}
        command:
        - sh
        - -c
        - |
          echo "listening on :8080"
          exec httpd -f -p 8080 -h /etc
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: shop, namespace: traffic-ingress}
spec: {defaultBackend: {service: {name: orders, port: {number: 8080}}}}
