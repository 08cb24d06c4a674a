apiVersion: v1
kind: Namespace
metadata: {name: traffic-loopback}
---
apiVersion: v1
kind: Service
metadata: {name: orders, namespace: traffic-loopback}
spec: {selector: {app: orders}, ports: [{port: 80, targetPort: 8080}]}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: orders, namespace: traffic-loopback}
spec:
  selector: {matchLabels: {app: orders}}
  template:
    metadata: {labels: {app: orders}}
    spec:
      terminationGracePeriodSeconds: 1
      containers:
      - name: main
        image: 10.77.0.1:5000/busybox:lab
        command:
        - sh
        - -c
        - |
          echo "listening on 127.0.0.1:8080"
          exec httpd -f -p 127.0.0.1:8080 -h /etc
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: traffic-loopback}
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
