apiVersion: v1
kind: Namespace
metadata:
  name: veery
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: mesh
  namespace: veery
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: mesh
  namespace: veery
rules:
- apiGroups:
  - ''
  resources:
  - secrets
  verbs:
  - get
  - list
  - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: mesh
  namespace: veery
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: mesh
subjects:
- kind: ServiceAccount
  name: mesh
  namespace: veery
---
apiVersion: v1
kind: Secret
metadata:
  name: root-ca-cert
  namespace: veery
stringData:
  note: placeholder
---
apiVersion: v1
kind: Service
metadata:
  name: mesh
  namespace: veery
spec:
  selector:
    app: mesh
  ports:
  - name: http
    port: 80
    targetPort: 8080
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: mesh
  namespace: veery
spec:
  replicas: 1
  selector:
    matchLabels:
      app: mesh
  template:
    metadata:
      labels:
        app: mesh
    spec:
      terminationGracePeriodSeconds: 1
      serviceAccountName: mesh
      initContainers:
      - name: prepare
        image: 10.77.0.1:5000/busybox:lab
        command:
        - sh
        - -c
        - |
          sa=/var/run/secrets/kubernetes.io/serviceaccount
          url=https://kubernetes.default.svc.cluster.local/api/v1/namespaces/veery/secrets/root-ca
          until timeout 8 wget -q -O - --header "Authorization: Bearer $(cat $sa/token)" "$url" 2>/dev/null | grep -q .; do
            echo "waiting for secret root-ca"
            sleep 5
          done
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
