apiVersion: v1
kind: Namespace
metadata: {name: access-subject}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: agent, namespace: access-subject}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: reader, namespace: access-subject}
rules: [{apiGroups: [""], resources: [pods], verbs: [get, list]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: reader, namespace: access-subject}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: reader}
subjects: [{kind: ServiceAccount, name: agent, namespace: default}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: agent, namespace: access-subject}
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
        env: [{name: URL, value: "https://kubernetes.default.svc/api/v1/namespaces/access-subject/pods"}]
        command:
        - sh
        - -c
        - |
          token=$(cat /var/run/secrets/kubernetes.io/serviceaccount/token) || exit 1
          while timeout 8 wget -q -O /dev/null --header "Authorization: Bearer $token" "$URL"; do sleep 20; done
          exit 1
