apiVersion: v1
kind: Namespace
metadata:
  name: osprey
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: forum
  namespace: osprey
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: jobs
  namespace: osprey
rules:
- apiGroups:
  - batch
  resources:
  - jobs
  verbs:
  - get
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: forum
  namespace: osprey
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: jobs
subjects:
- kind: ServiceAccount
  name: forum
  namespace: osprey
---
apiVersion: batch/v1
kind: Job
metadata:
  name: schema
  namespace: osprey
spec:
  suspend: true
  template:
    metadata:
      labels:
        app: schema
    spec:
      terminationGracePeriodSeconds: 1
      restartPolicy: Never
      containers:
      - name: main
        image: 10.77.0.1:5000/busybox:lab
        command:
        - sh
        - -c
        - |
          echo "schema is up to date"
---
apiVersion: v1
kind: Service
metadata:
  name: forum
  namespace: osprey
spec:
  selector:
    app: forum
  ports:
  - name: http
    port: 80
    targetPort: 8080
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: forum
  namespace: osprey
spec:
  replicas: 1
  selector:
    matchLabels:
      app: forum
  template:
    metadata:
      labels:
        app: forum
    spec:
      terminationGracePeriodSeconds: 1
      serviceAccountName: forum
      initContainers:
      - name: prepare
        image: 10.77.0.1:5000/busybox:lab
        command:
        - sh
        - -c
        - |
          sa=/var/run/secrets/kubernetes.io/serviceaccount
          url=https://kubernetes.default.svc.cluster.local/apis/batch/v1/namespaces/osprey/jobs/schema
          until timeout 8 wget -q -O - --header "Authorization: Bearer $(cat $sa/token)" "$url" 2>/dev/null | grep -q '"succeeded"'; do
            echo "waiting for job schema"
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
