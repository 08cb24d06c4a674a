apiVersion: v1
kind: Namespace
metadata:
  name: lapwing
---
apiVersion: v1
kind: Service
metadata:
  name: operator
  namespace: lapwing
spec:
  selector:
    app: operator
  ports:
  - name: http
    port: 80
    targetPort: 8080
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: operator
  namespace: lapwing
spec:
  replicas: 1
  selector:
    matchLabels:
      app: operator
  template:
    metadata:
      labels:
        app: operator
    spec:
      terminationGracePeriodSeconds: 1
      containers:
      - name: main
        image: 10.77.0.1:5000/busybox:lab
        command:
        - sh
        - -c
        - |
          echo "starting manager"
          sleep 8
          echo 'error: no matches for kind "ServiceMonitor" in version "monitoring.coreos.com/v1"' >&2
          exit 1
        ports:
        - name: http
          containerPort: 8080
        readinessProbe:
          httpGet:
            path: /
            port: 8080
          periodSeconds: 3
