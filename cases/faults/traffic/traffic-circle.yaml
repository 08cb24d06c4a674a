apiVersion: v1
kind: Namespace
metadata: {name: traffic-circle}
---
apiVersion: v1
kind: Service
metadata: {name: orders, namespace: traffic-circle}
spec: {selector: {app: orders}, ports: [{port: 80, targetPort: 8080}]}
---
apiVersion: v1
kind: Service
metadata: {name: billing, namespace: traffic-circle}
spec: {selector: {app: billing}, ports: [{port: 80, targetPort: 8080}]}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: orders, namespace: traffic-circle}
spec:
  selector: {matchLabels: {app: orders}}
  template:
    metadata: {labels: {app: orders}}
    spec:
      terminationGracePeriodSeconds: 1
      initContainers:
      - name: wait
        image: 10.77.0.1:5000/busybox:lab
        command: [sh, -c, 'until timeout 4 wget -q -O /dev/null http://billing/passwd 2>/dev/null; do sleep 10; done']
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
metadata: {name: billing, namespace: traffic-circle}
spec:
  selector: {matchLabels: {app: billing}}
  template:
    metadata: {labels: {app: billing}}
    spec:
      terminationGracePeriodSeconds: 1
      initContainers:
      - name: wait
        image: 10.77.0.1:5000/busybox:lab
        command: [sh, -c, 'until timeout 4 wget -q -O /dev/null http://orders/passwd 2>/dev/null; do sleep 10; done']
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
