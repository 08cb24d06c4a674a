apiVersion: slipway.dev/v1alpha1
kind: CatalogueEntry
name: store
when: journey.store
status: [es]
settings:
  journey.store: {type: boolean, default: false}
releases:
  - name: store
    namespace: journey-store
    chart: {repository: "http://10.77.0.1:8090", name: store, version: 1.0.0}
    values:
      password: ${{ password('store') }}
