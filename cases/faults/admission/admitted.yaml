apiVersion: v1
kind: Namespace
metadata: {name: admitted}
---
apiVersion: v1
kind: LimitRange
metadata: {name: bounds, namespace: admitted}
spec: {limits: [{type: Container, default: {memory: 32Mi}}]}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: share, namespace: admitted}
spec: {hard: {limits.memory: 32Mi, pods: 1}}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: admitted}
webhooks:
- name: inject.admitted.example.com
  admissionReviewVersions: [v1]
  sideEffects: None
  failurePolicy: Ignore
  timeoutSeconds: 2
  namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: admitted}}
  rules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]
  clientConfig: {service: {namespace: admitted, name: gone, port: 443}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: admitted}
spec:
  replicas: 1
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      terminationGracePeriodSeconds: 1
      containers:
      - name: main
        image: 10.77.0.1:5000/busybox:lab
        command: [sh, -c, 'while :; do sleep 60; done']
