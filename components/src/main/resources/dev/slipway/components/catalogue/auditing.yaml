apiVersion: slipway.dev/v1alpha1
kind: CatalogueEntry
name: auditing
kubernetes: 1.24-1.36
when: auditing.enabled
needs: [log-output]
status: [auditing]
findings:
  - severity: info
    code: audit-log
    at: auditing.enabled
    message: Auditing stores the audit log that the API servers write to auditing.logPath, if they write one.
    fix: Start them with an audit policy and --audit-log-path; docs/components-file.md says more.
releases:
  - name: auditing
    namespace: kubesphere-logging-system
    chart:
      repository: https://fluent.github.io/helm-charts
      name: fluent-bit
      version: 0.58.1
    values:
      $merge: ${{ shipper }}
      resources: ${{ auditing.webhook.resources }}
      nodeSelector: {node-role.kubernetes.io/control-plane: ""}
      tolerations: [{operator: Exists}]
      rbac: {create: false}
      env: [{name: STORE_INDEX, value: auditing}]
      daemonSetVolumes: [{name: logs, hostPath: {path: /var/log}}]
      daemonSetVolumeMounts: [{name: logs, mountPath: /var/log}]
      config:
        inputs: |
          [INPUT]
              Name tail
              Path ${{ auditing.logPath }}
              DB /var/log/fluent-bit-auditing.db
              Parser json
              Tag audit
              Buffer_Max_Size 2MB
              Mem_Buf_Limit 10MB
              Skip_Long_Lines On
proofs:
  - settings:
      local_registry: registry.test
      auditing: {enabled: true, logPath: /var/log/audit.json, webhook: {resources: {limits: {cpu: 7}}}}
      common: {es: {externalElasticsearchUrl: search.test, externalElasticsearchPort: "9201", elkPrefix: k8s}}
    expect:
      auditing:
        - {kind: ConfigMap, /data/fluent-bit.conf: ~Path /var/log/audit.json}
        - {kind: ConfigMap, /data/fluent-bit.conf: "~Host search.test\n    Port 9201"}
        - {kind: ConfigMap, /data/fluent-bit.conf: ~Logstash_Prefix ks-k8s-}
        - /spec/template/spec:
            nodeSelector: {node-role.kubernetes.io/control-plane: ""}
            containers: [{/resources/limits/cpu: 7}]
    absent:
      auditing: [{/data/fluent-bit.conf: ~HTTP_User}]
