apiVersion: v1
kind: Namespace
metadata:
  name: gannet
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: watcher
  namespace: gannet
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: watcher
  namespace: gannet
rules:
- apiGroups:
  - ''
  resources:
  - configmaps
  verbs:
  - get
  - list
  - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: watcher
  namespace: gannet
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: watcher
subjects:
- kind: ServiceAccount
  name: watcher
  namespace: gannet-system
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: watcher
  namespace: gannet
spec:
  replicas: 1
  selector:
    matchLabels:
      app: watcher
  template:
    metadata:
      labels:
        app: watcher
    spec:
      terminationGracePeriodSeconds: 1
      serviceAccountName: watcher
      containers:
      - name: main
        image: 10.77.0.1:5000/busybox:lab
        command:
        - sh
        - -c
        - |
          sa=/var/run/secrets/kubernetes.io/serviceaccount
          url=https://kubernetes.default.svc.cluster.local/api/v1/namespaces/gannet/configmaps
          while out=$(timeout 8 wget -q -O /dev/null --header "Authorization: Bearer $(cat $sa/token)" "$url" 2>&1); do sleep 10; done
          case "$out" in
            *40[34]*) echo 'fatal: request to the Kubernetes API failed: 403 Forbidden' >&2 ;;
            *) echo "error: $out" >&2 ;;
          esac
          exit 1
