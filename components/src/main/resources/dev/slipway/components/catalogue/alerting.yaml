apiVersion: slipway.dev/v1alpha1
kind: CatalogueEntry
name: alerting
kubernetes: 1.24-1.36
when: alerting.enabled
needs:
  - {name: monitoring, when: bundledPrometheus}
status: [alerting]
findings:
  - when: not bundledPrometheus
    severity: error
    code: needs-monitoring
    at: alerting.enabled
    message: Alerting is run by the Prometheus operator, and monitoring is switched off or external.
    fix: Switch alerting off, or use the bundled monitoring.
releases:
  - name: thanos-ruler
    namespace: kubesphere-monitoring-system
    healthy: [{kind: ThanosRuler, condition: Available}]
    objects:
      - apiVersion: monitoring.coreos.com/v1
        kind: ThanosRuler
        metadata: {name: alerting}
        spec:
          $merge: ${{ pods(alerting.thanosruler) }}
          image: ${{ local_registry or 'quay.io' }}/thanos/thanos:v0.42.4
          version: v0.42.4
          replicas: ${{ alerting.thanosruler.replicas }}
          queryEndpoints:
            - ${{ common.monitoring.endpoint }}
          alertmanagersUrl: ["dns+http://alertmanager-operated.kubesphere-monitoring-system.svc:9093"]
          ruleNamespaceSelector: {}
          ruleSelector: {matchLabels: {role: thanos-alerting-rules}}
proofs:
  - settings:
      local_registry: registry.test
      alerting: {enabled: true, thanosruler: {replicas: 3, resources: {limits: {cpu: 7}}}}
    expect:
      thanos-ruler: [{kind: ThanosRuler, spec: {replicas: 3, /resources/limits/cpu: 7}}]
