apiVersion: v1
kind: Namespace
metadata: {name: traffic-port-name}
---
apiVersion: v1
kind: Service
metadata: {name: orders, namespace: traffic-port-name}
spec: {selector: {app: orders}, ports: [{port: 80, targetPort: web}]}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: orders, namespace: traffic-port-name}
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
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: traffic-port-name}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      terminationGracePeriodSeconds: 1
      containers:
      - name: main
        image: 10.77.0.1:5000/busybox:lab
        env: [{name: API_URL, value: "http://orders"}]
        command:
        - sh
        - -c
        - |
          while timeout 4 wget -q -O /dev/null "$API_URL/passwd"; do sleep 10; done
          exit 1
