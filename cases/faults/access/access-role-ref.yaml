apiVersion: v1
kind: Namespace
metadata: {name: access-role-ref}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: agent, namespace: access-role-ref}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: reader, namespace: access-role-ref}
rules: [{apiGroups: [""], resources: [pods], verbs: [get, list]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: reader, namespace: access-role-ref}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: raeder}
subjects: [{kind: ServiceAccount, name: agent, namespace: access-role-ref}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: agent, namespace: access-role-ref}
spec:
  selector: {matchLabels: {app: agent}}
  template:
    metadata: {labels: {app: agent}}
    spec:
      terminationGracePeriodSeconds: 1
      serviceAccountName: agent
      containers:
      - name: main
        image: 10.77.0.1:5000/busybox:lab
        env: [{name: URL, value: "https://kubernetes.default.svc/api/v1/namespaces/access-role-ref/pods"}]
        command:
        - sh
        - -c
        - |
          token=$(cat /var/run/secrets/kubernetes.io/serviceaccount/token) || exit 1
          while timeout 8 wget -q -O /dev/null --header "Authorization: Bearer $token" "$URL"; do sleep 20; done
          echo 'pods is forbidden: User "system:serviceaccount:access-role-ref:agent" cannot list resource "pods" in API group "" in the namespace "access-role-ref"'
          exit 1
