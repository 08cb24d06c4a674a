apiVersion: slipway.dev/v1alpha1
kind: CatalogueEntry
name: auditing
when: auditing.enabled
needs: [store]
status: [auditing]
settings:
  journey.replicas: {type: count, default: 1}
  journey.tag: {type: text, default: lab}
releases:
  - name: auditing
    namespace: journey-auditing
    chart: {repository: "http://10.77.0.1:8090", name: auditing, version: 1.0.0}
    values:
      password: ${{ password('store') }}
      replicas: ${{ journey.replicas }}
      tag: ${{ journey.tag }}
