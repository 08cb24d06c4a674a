apiVersion: v1
kind: Namespace
metadata: {name: traffic-calm}
---
apiVersion: v1
kind: Service
metadata: {name: orders, namespace: traffic-calm}
spec: {selector: {app: orders}, ports: [{port: 80, targetPort: 8080}]}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: orders, namespace: traffic-calm}
spec:
  selector: {matchLabels: {app: orders}}
  template:
    metadata: {labels: {app: orders}}
    spec:
      terminationGracePeriodSeconds: 1
      containers:
      - name: main
        image: 10.77.0.1:5000/busybox:lab
        ports: [{name: metrics, containerPort: 9100}]
        command:
        - sh
        - -c
        - |
          exec httpd -f -p 8080 -h /etc
---
apiVersion: v1
kind: Service
metadata: {name: spare, namespace: traffic-calm}
spec: {selector: {app: spare}, ports: [{port: 80, targetPort: 8080}]}
---
apiVersion: v1
kind: Service
metadata: {name: old, namespace: traffic-calm}
spec: {selector: {app: old}, ports: [{port: 80, targetPort: 8080}]}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: old, namespace: traffic-calm}
spec:
  replicas: 0
  selector: {matchLabels: {app: old}}
  template:
    metadata: {labels: {app: old}}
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
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: traffic-calm}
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
          echo "cannot reach http://orders yet, retrying"
          while true; do
            timeout 4 wget -q -O /dev/null http://orders/passwd 2>/dev/null && echo "fetched the orders"
            echo "optional collector http://tracing:4318 is unreachable, continuing"
            sleep 10
          done
