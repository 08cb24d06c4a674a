# Ordinary Kubernetes objects. They are applied to the hub, which sends them on to the members.
apiVersion: v1
kind: Namespace
metadata:
  name: shop
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  namespace: shop
spec:
  replicas: 2
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      terminationGracePeriodSeconds: 5
      containers:
        - name: web
          image: busybox:1.37
          command: [sh, -c, 'mkdir -p /tmp; echo "Hello from $HOSTNAME" > /tmp/index.html; exec httpd -f -p 8080 -h /tmp']
          readinessProbe:
            httpGet: {path: /, port: 8080}
            periodSeconds: 2
---
# Try it with: curl http://192.0.2.11:30080 http://192.0.2.12:30080
apiVersion: v1
kind: Service
metadata:
  name: web
  namespace: shop
spec:
  type: NodePort
  selector: {app: web}
  ports:
    - {port: 80, targetPort: 8080, nodePort: 30080}
