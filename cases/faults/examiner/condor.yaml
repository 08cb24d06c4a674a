apiVersion: v1
kind: Namespace
metadata:
  name: condor
---
apiVersion: v1
kind: Service
metadata:
  name: metastore
  namespace: condor
spec:
  selector:
    app: metastore
  ports:
  - name: http
    port: 80
    targetPort: 8080
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: metastore
  namespace: condor
spec:
  replicas: 1
  selector:
    matchLabels:
      app: metastore
  template:
    metadata:
      labels:
        app: metastore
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
          echo "listening on 127.0.0.1:8080"
          exec httpd -f -p 127.0.0.1:8080 -h /tmp/www
        ports:
        - name: http
          containerPort: 8080
        readinessProbe:
          exec:
            command:
            - wget
            - -q
            - -O
            - /dev/null
            - http://127.0.0.1:8080/
          periodSeconds: 5
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: query
  namespace: condor
spec:
  replicas: 1
  selector:
    matchLabels:
      app: query
  template:
    metadata:
      labels:
        app: query
    spec:
      terminationGracePeriodSeconds: 1
      containers:
      - name: main
        image: 10.77.0.1:5000/busybox:lab
        command:
        - sh
        - -c
        - |
          while timeout 4 wget -q -O /dev/null "$UPSTREAM_URL"; do sleep 5; done
          echo "fatal: request to $UPSTREAM_URL failed" >&2
          exit 1
        env:
        - name: UPSTREAM_URL
          value: http://metastore.condor.svc.cluster.local/
