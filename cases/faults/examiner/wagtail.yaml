apiVersion: v1
kind: Namespace
metadata:
  name: wagtail
---
apiVersion: v1
kind: Secret
metadata:
  name: store-auth
  namespace: wagtail
stringData:
  password: made-up-first
---
apiVersion: v1
kind: Secret
metadata:
  name: client-auth
  namespace: wagtail
stringData:
  password: made-up-second
---
apiVersion: v1
kind: Service
metadata:
  name: store
  namespace: wagtail
spec:
  selector:
    app: store
  ports:
  - name: http
    port: 80
    targetPort: 8080
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: store
  namespace: wagtail
spec:
  replicas: 1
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
          echo "/data:app:$PASSWORD" > /tmp/httpd.conf
          echo ok > /tmp/www/data
          exec httpd -c /tmp/httpd.conf -f -p 8080 -h /tmp/www
        ports:
        - name: http
          containerPort: 8080
        readinessProbe:
          httpGet:
            path: /
            port: 8080
          periodSeconds: 3
        env:
        - name: PASSWORD
          valueFrom:
            secretKeyRef:
              name: store-auth
              key: password
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: client
  namespace: wagtail
spec:
  replicas: 1
  selector:
    matchLabels:
      app: client
  template:
    metadata:
      labels:
        app: client
    spec:
      terminationGracePeriodSeconds: 1
      containers:
      - name: main
        image: 10.77.0.1:5000/busybox:lab
        command:
        - sh
        - -c
        - |
          while timeout 4 wget -q --header "Authorization: Basic $(printf app:%s "$PASSWORD" | base64)" -O /dev/null "$UPSTREAM_URL"; do sleep 5; done
          echo "fatal: request to $UPSTREAM_URL failed" >&2
          exit 1
        env:
        - name: UPSTREAM_URL
          value: http://store.wagtail.svc.cluster.local/data
        - name: PASSWORD
          valueFrom:
            secretKeyRef:
              name: client-auth
              key: password
