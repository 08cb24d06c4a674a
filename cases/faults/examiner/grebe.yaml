apiVersion: v1
kind: Namespace
metadata:
  name: grebe
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: exporter
  namespace: grebe
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: grebe-nodes
rules:
- apiGroups:
  - ''
  resources:
  - nodes
  verbs:
  - get
  - list
  - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: exporter
  namespace: grebe
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: grebe-nodes
subjects:
- kind: ServiceAccount
  name: exporter
  namespace: grebe
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: exporter
  namespace: grebe
spec:
  replicas: 1
  selector:
    matchLabels:
      app: exporter
  template:
    metadata:
      labels:
        app: exporter
    spec:
      terminationGracePeriodSeconds: 1
      serviceAccountName: exporter
      containers:
      - name: main
        image: 10.77.0.1:5000/busybox:lab
        command:
        - sh
        - -c
        - |
          sa=/var/run/secrets/kubernetes.io/serviceaccount
          url=https://kubernetes.default.svc.cluster.local/api/v1/nodes
          while out=$(timeout 8 wget -q -O /dev/null --header "Authorization: Bearer $(cat $sa/token)" "$url" 2>&1); do sleep 10; done
          case "$out" in
            *40[34]*) echo 'error: nodes is forbidden: User "system:serviceaccount:grebe:exporter" cannot list resource "nodes" in API group "" at the cluster scope' >&2 ;;
            *) echo "error: $out" >&2 ;;
          esac
          exit 1
