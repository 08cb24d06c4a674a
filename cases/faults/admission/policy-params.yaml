apiVersion: v1
kind: Namespace
metadata: {name: policy-params}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: policy-params}
spec:
  paramKind: {apiVersion: v1, kind: ConfigMap}
  matchConstraints:
    resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]
    namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: policy-params}}
  validations:
  - {expression: "params.data.open == 'yes'", message: closed}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: policy-params}
spec:
  policyName: policy-params
  validationActions: [Deny]
  paramRef: {name: pod-rules, namespace: policy-params, parameterNotFoundAction: Deny}
