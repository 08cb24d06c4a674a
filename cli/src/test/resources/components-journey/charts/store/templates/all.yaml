apiVersion: v1
kind: Secret
metadata: {name: store}
stringData: {password: {{ .Values.password | toJson }}}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: store}
spec: {accessModes: [ReadWriteOnce], storageClassName: journey, resources: {requests: {storage: 1Mi}}}
---
apiVersion: v1
kind: Service
metadata: {name: store}
spec: {selector: {app: store}, ports: [{port: 8080}]}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: store}
spec:
  selector: {matchLabels: {app: store}}
  template:
    metadata: {labels: {app: store}}
    spec:
      terminationGracePeriodSeconds: 1
      containers:
        - name: main
          image: 10.77.0.1:5000/busybox:lab
          # The first password stays on the volume, as a database's would.
          command: [sh, -c, 'test -s /data/password || echo "$PASSWORD" > /data/password; exec httpd -f -p 8080 -h /data']
          env: [{name: PASSWORD, valueFrom: {secretKeyRef: {name: store, key: password}}}]
          readinessProbe: {tcpSocket: {port: 8080}, periodSeconds: 1}
          volumeMounts: [{name: data, mountPath: /data}]
      volumes: [{name: data, persistentVolumeClaim: {claimName: store}}]
