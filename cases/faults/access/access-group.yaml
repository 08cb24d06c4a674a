apiVersion: v1
kind: Namespace
metadata: {name: access-group}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: agent, namespace: access-group}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: reader, namespace: access-group}
rules: [{apiGroups: [""], resources: [deployments], verbs: [get, list]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: reader, namespace: access-group}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: reader}
subjects: [{kind: ServiceAccount, name: agent, namespace: access-group}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: agent, namespace: access-group}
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
        env: [{name: URL, value: "https://kubernetes.default.svc/apis/apps/v1/namespaces/access-group/deployments"}]
        command:
        - sh
        - -c
        - |
          token=$(cat /var/run/secrets/kubernetes.io/serviceaccount/token) || exit 1
          while timeout 8 wget -q -O /dev/null --header "Authorization: Bearer $token" "$URL"; do sleep 20; done
          echo 'deployments is forbidden: User "system:serviceaccount:access-group:agent" cannot list resource "deployments" in API group "apps" in the namespace "access-group"'
          exit 1
