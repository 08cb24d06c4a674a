apiVersion: slipway.dev/v1alpha1
kind: CatalogueEntry
name: gatekeeper
kubernetes: 1.24-1.36
when: gatekeeper.enabled
status: [gatekeeper]
releases:
  - name: gatekeeper
    namespace: gatekeeper-system
    chart:
      repository: https://open-policy-agent.github.io/gatekeeper/charts
      name: gatekeeper
      version: 3.23.0
    values:
      controllerManager: ${{ pods(gatekeeper.controller_manager) }}
      audit: ${{ pods(gatekeeper.audit) }}
      crds: ${{ placement(gatekeeper) }}
      image:
        repository: ${{ local_registry }}/openpolicyagent/gatekeeper
        crdRepository: ${{ local_registry }}/openpolicyagent/gatekeeper-crds
      postInstall:
        $merge: ${{ placement(gatekeeper) }}
        labelNamespace:
          image:
            repository: ${{ local_registry }}/openpolicyagent/gatekeeper-crds
        probeWebhook:
          image:
            repository: ${{ local_registry }}/curlimages/curl
proofs:
  - settings:
      local_registry: registry.test
      gatekeeper:
        enabled: true
        nodeSelector: {pool: a}
        controller_manager: {resources: {limits: {cpu: 7}}}
        audit: {resources: {limits: {cpu: 6}}}
    expect:
      gatekeeper:
        - /metadata/name: gatekeeper-controller-manager
          /spec/template/spec: {nodeSelector: {pool: a}, containers: [{/resources/limits/cpu: 7}]}
        - /metadata/name: gatekeeper-audit
          /spec/template/spec: {nodeSelector: {pool: a}, containers: [{/resources/limits/cpu: 6}]}
