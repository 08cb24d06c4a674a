apiVersion: v1
kind: Namespace
metadata: {name: access-calm}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: agent, namespace: access-calm}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: reader, namespace: access-calm}
rules: [{apiGroups: [""], resources: [pods], verbs: [get, list]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: reader, namespace: access-calm}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: reader}
subjects: [{kind: ServiceAccount, name: agent, namespace: access-calm}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: agent, namespace: access-calm}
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
        command:
        - sh
        - -c
        - |
          echo 'pods is forbidden: User "system:serviceaccount:access-calm:agent" cannot list resource "pods" in API group "" in the namespace "access-calm"'
          echo 'no matches for kind "Widget" in version "parts.example.com/v1", skipping'
          while true; do sleep 60; done
