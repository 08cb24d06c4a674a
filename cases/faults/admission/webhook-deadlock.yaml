apiVersion: v1
kind: Namespace
metadata: {name: webhook-deadlock}
---
apiVersion: v1
kind: Service
metadata: {name: injector, namespace: webhook-deadlock}
spec: {selector: {app: injector}, ports: [{port: 443, targetPort: 8443}]}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: webhook-deadlock}
webhooks:
- name: inject.webhook-deadlock.example.com
  admissionReviewVersions: [v1]
  sideEffects: None
  failurePolicy: Fail
  timeoutSeconds: 2
  namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: webhook-deadlock}}
  rules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]
  clientConfig: {service: {namespace: webhook-deadlock, name: injector, port: 443}}
