apiVersion: slipway.dev/v1alpha1
kind: CatalogueEntry
name: logging
kubernetes: 1.24-1.36
when: logging.enabled
needs: [log-output]
status: [logging]
releases:
  - name: logging
    namespace: kubesphere-logging-system
    chart:
      repository: https://fluent.github.io/helm-charts
      name: fluent-bit
      version: 0.58.1
    values:
      tolerations: ${{ logging.fluentbit.tolerations or anyTaint }}
      $merge:
        - ${{ shipper }}
        - ${{ pods(logging.fluentbit) }}
      env:
        - name: STORE_INDEX
          value: ${{ if(esSection, 'log', 'logging') }}
      config:
        inputs: |
          [INPUT]
              Name tail
              Path /var/log/containers/*.log
              Exclude_Path /var/log/containers/logging-fluent-bit-*
              DB /var/log/fluent-bit-logging.db
              multiline.parser docker, cri
              Tag kube.*
              Mem_Buf_Limit 5MB
              Skip_Long_Lines On
        filters: |
          [FILTER]
              Name kubernetes
              Match kube.*
              Annotations Off
define:
  anyTaint: [{operator: Exists}]
proofs:
  - settings:
      local_registry: registry.test
      logging: {enabled: true, fluentbit: {resources: {limits: {cpu: 7}}}}
    expect:
      logging:
        - {kind: ConfigMap, /data/fluent-bit.conf: ~Host opensearch-cluster-data.kubesphere-logging-system.svc}
        - {kind: ConfigMap, /data/fluent-bit.conf: "~HTTP_Passwd ${STORE_PASSWORD}"}
        - kind: DaemonSet
          /metadata/name: logging-fluent-bit
          /spec/template/spec:
            tolerations: [{operator: Exists}]
            containers: [{/resources/limits/cpu: 7, envFrom: [{/secretRef/name: log-output}], env: [{value: log}]}]
