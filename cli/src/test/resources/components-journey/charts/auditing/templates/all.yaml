apiVersion: v1
kind: Secret
metadata: {name: auditing}
stringData: {password: {{ .Values.password | toJson }}}
---
apiVersion: journey.slipway.dev/v1
kind: Rule
metadata: {name: everything}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: auditing}
spec:
  replicas: {{ .Values.replicas }}
  selector: {matchLabels: {app: auditing}}
  template:
    metadata: {labels: {app: auditing}}
    spec:
      terminationGracePeriodSeconds: 1
      containers:
        - name: main
          image: 10.77.0.1:5000/busybox:{{ .Values.tag }}
          # It is ready only once the store has answered with the same password.
          command:
            - sh
            - -c
            - |
              until [ "$(wget -q -O - http://store.journey-store.svc.cluster.local:8080/password)" = "$PASSWORD" ]; do sleep 1; done
              exec httpd -f -p 8080 -h /var
          env: [{name: PASSWORD, valueFrom: {secretKeyRef: {name: auditing, key: password}}}]
          readinessProbe: {tcpSocket: {port: 8080}, periodSeconds: 1}
