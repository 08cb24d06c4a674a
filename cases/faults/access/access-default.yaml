apiVersion: v1
kind: Namespace
metadata: {name: access-default}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: agent, namespace: access-default}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: reader, namespace: access-default}
rules: [{apiGroups: [""], resources: [pods], verbs: [get, list]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: reader, namespace: access-default}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: reader}
subjects: [{kind: ServiceAccount, name: agent, namespace: access-default}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: agent, namespace: access-default}
spec:
  selector: {matchLabels: {app: agent}}
  template:
    metadata: {labels: {app: agent}}
    spec:
      terminationGracePeriodSeconds: 1
      containers:
      - name: main
        image: 10.77.0.1:5000/busybox:lab
        env: [{name: URL, value: "https://kubernetes.default.svc/api/v1/namespaces/access-default/pods"}]
        command:
        - sh
        - -c
        - |
          token=$(cat /var/run/secrets/kubernetes.io/serviceaccount/token) || exit 1
          while timeout 8 wget -q -O /dev/null --header "Authorization: Bearer $token" "$URL"; do sleep 20; done
          echo 'pods is forbidden: User "system:serviceaccount:access-default:default" cannot list resource "pods" in API group "" in the namespace "access-default"'
          exit 1
