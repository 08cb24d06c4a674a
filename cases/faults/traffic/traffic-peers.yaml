apiVersion: v1
kind: Namespace
metadata: {name: traffic-peers}
---
apiVersion: v1
kind: Service
metadata: {name: store, namespace: traffic-peers}
spec: {clusterIP: None, selector: {app: store}, ports: [{port: 80, targetPort: 8080}]}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: store, namespace: traffic-peers}
spec:
  replicas: 2
  serviceName: store
  podManagementPolicy: Parallel
  selector: {matchLabels: {app: store}}
  template:
    metadata: {labels: {app: store}}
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
          for peer in store-0 store-1; do
            until ping -c 1 -W 1 "$peer.store" >/dev/null; do sleep 10; done
          done
          echo "listening on :8080"
          exec httpd -f -p 8080 -h /etc
