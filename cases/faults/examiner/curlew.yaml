apiVersion: v1
kind: Namespace
metadata:
  name: curlew
---
apiVersion: v1
kind: Service
metadata:
  name: store-headless
  namespace: curlew
spec:
  selector:
    app: store
  ports:
  - name: http
    port: 80
    targetPort: 8080
  clusterIP: None
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: store
  namespace: curlew
spec:
  replicas: 1
  serviceName: store
  selector:
    matchLabels:
      app: store
  template:
    metadata:
      labels:
        app: store
    spec:
      terminationGracePeriodSeconds: 1
      containers:
      - name: main
        image: 10.77.0.1:5000/busybox:lab
        command:
        - sh
        - -c
        - |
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
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: reader
  namespace: curlew
spec:
  replicas: 1
  selector:
    matchLabels:
      app: reader
  template:
    metadata:
      labels:
        app: reader
    spec:
      terminationGracePeriodSeconds: 1
      initContainers:
      - name: prepare
        image: 10.77.0.1:5000/busybox:lab
        command:
        - sh
        - -c
        - |
          until timeout 4 wget -q -O /dev/null "$UPSTREAM_URL"; do
            echo "waiting for $UPSTREAM_URL"
            sleep 3
          done
        env:
        - name: UPSTREAM_URL
          value: http://store-0.store-headless.curlew.svc.cluster.local:8080/
      containers:
      - name: main
        image: 10.77.0.1:5000/busybox:lab
        command:
        - sh
        - -c
        - |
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
