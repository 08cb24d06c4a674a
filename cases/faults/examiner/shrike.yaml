apiVersion: v1
kind: Namespace
metadata:
  name: shrike
---
apiVersion: v1
kind: Service
metadata:
  name: notes
  namespace: shrike
spec:
  selector:
    app: notes
  ports:
  - name: http
    port: 80
    targetPort: 8080
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: notes
  namespace: shrike
spec:
  replicas: 1
  selector:
    matchLabels:
      app: notes
  template:
    metadata:
      labels:
        app: notes
    spec:
      terminationGracePeriodSeconds: 1
      volumes:
      - name: extra
        configMap:
          name: extra
          optional: true
      containers:
      - name: main
        image: 10.77.0.1:5000/busybox:lab
        command:
        - sh
        - -c
        - |
          echo "error: open /etc/notes/extra.yaml: no such file or directory, using defaults"
          echo "warning: connection refused by telemetry endpoint, telemetry is off"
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
        envFrom:
        - secretRef:
            name: overrides
            optional: true
        volumeMounts:
        - name: extra
          mountPath: /etc/notes
