apiVersion: v1
kind: Namespace
metadata: {name: policy-denies}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: policy-denies}
spec:
  matchConstraints:
    resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]
    namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: policy-denies}}
  validations:
  - {expression: "'team' in object.metadata.labels", message: every pod needs an owner}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: policy-denies}
spec:
  policyName: policy-denies
  validationActions: [Deny]
