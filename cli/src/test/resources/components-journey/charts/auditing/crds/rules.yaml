apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: rules.journey.slipway.dev}
spec:
  group: journey.slipway.dev
  names: {kind: Rule, plural: rules}
  scope: Namespaced
  versions:
    - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}
