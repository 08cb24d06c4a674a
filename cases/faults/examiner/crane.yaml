apiVersion: v1
kind: Namespace
metadata:
  name: crane
---
apiVersion: v1
kind: Service
metadata:
  name: quorum
  namespace: crane
spec:
  selector:
    app: quorum
  ports:
  - name: http
    port: 80
    targetPort: 8080
  clusterIP: None
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: quorum
  namespace: crane
spec:
  replicas: 2
  serviceName: quorum
  podManagementPolicy: Parallel
  selector:
    matchLabels:
      app: quorum
  template:
    metadata:
      labels:
        app: quorum
    spec:
      terminationGracePeriodSeconds: 1
      containers:
      - name: main
        image: 10.77.0.1:5000/busybox:lab
        command:
        - sh
        - -c
        - |
          for peer in quorum-0 quorum-1; do
            until nslookup $peer.quorum.crane.svc.cluster.local >/dev/null 2>&1; do
              echo "waiting for $peer.quorum.crane.svc.cluster.local to come up"
              sleep 3
            done
          done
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
