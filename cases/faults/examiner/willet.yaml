apiVersion: v1
kind: Namespace
metadata:
  name: willet
---
apiVersion: v1
kind: Service
metadata:
  name: thumbs
  namespace: willet
spec:
  selector:
    app: thumbs
  ports:
  - name: http
    port: 80
    targetPort: 8080
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: thumbs
  namespace: willet
spec:
  replicas: 1
  selector:
    matchLabels:
      app: thumbs
  template:
    metadata:
      labels:
        app: thumbs
    spec:
      terminationGracePeriodSeconds: 1
      volumes:
      - name: cache
        emptyDir:
          medium: Memory
          sizeLimit: 1Mi
      containers:
      - name: main
        image: 10.77.0.1:5000/busybox:lab
        command:
        - sh
        - -c
        - |
          dd if=/dev/zero of=/cache/warm bs=1M count=4 || exit 1
          mkdir -p /tmp/www && echo ok > /tmp/www/index.html
          echo "listening on :8080"
          exec httpd -f -p 8080 -h /tmp/www
        ports:
        - name: http
          containerPort: 8080
        readinessProbe:
          httpGet:
            path: /
            port: 8080
          periodSeconds: 3
        volumeMounts:
        - name: cache
          mountPath: /cache
