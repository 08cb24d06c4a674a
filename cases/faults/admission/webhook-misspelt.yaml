apiVersion: v1
kind: Namespace
metadata: {name: webhook-misspelt}
---
apiVersion: v1
kind: Service
metadata: {name: injector, namespace: webhook-misspelt}
spec: {selector: {app: injector}, ports: [{port: 443, targetPort: 8443}]}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: webhook-misspelt}
webhooks:
- name: inject.webhook-misspelt.example.com
  admissionReviewVersions: [v1]
  sideEffects: None
  failurePolicy: Fail
  timeoutSeconds: 2
  namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: webhook-misspelt}}
  rules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]
  clientConfig: {service: {namespace: webhook-misspelt, name: injecter, port: 443}}
