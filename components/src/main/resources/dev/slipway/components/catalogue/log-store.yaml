apiVersion: slipway.dev/v1alpha1
kind: CatalogueEntry
name: log-store
kubernetes: 1.24-1.36
# On only when log-output needs it.
when: false
status: [opensearch, es]
storageClass: ${{ persistence.storageClass }}
define:
  opensearchNodes:
    global:
      dockerRegistry: ${{ local_registry }}
    sysctlInit: {enabled: true}
    persistence:
      storageClass: ${{ storageClass }}
    extraEnvs:
      - name: OPENSEARCH_INITIAL_ADMIN_PASSWORD
        valueFrom: {secretKeyRef: {name: opensearch-admin, key: password}}
findings:
  - when: not common.opensearch.enabled and not common.es.enabled
    severity: error
    code: no-log-store
    at: common.opensearch.enabled
    message: Logging, events and auditing need a store, and both are switched off.
    fix: Set common.opensearch.enabled to true.
  - when: common.es.externalElasticsearchHost
    code: external-store-off
    at: common.es.externalElasticsearchHost
    message: This host is not used, since common.es.enabled is false. The bundled OpenSearch is.
    fix: Set common.es.enabled to true, or remove the host.
  - when: common.opensearch.externalOpensearchHost
    code: external-store-off
    at: common.opensearch.externalOpensearchHost
    message: This host is not used, since common.opensearch.enabled is false. The bundled OpenSearch is.
    fix: Set common.opensearch.enabled to true, or remove the host.
  - when: esSection and given(common.es)
    severity: info
    code: opensearch-instead
    at: common.es
    message: The bundled store is OpenSearch, with the sizes given for Elasticsearch.
    fix: To use Elasticsearch itself, name one in common.es.externalElasticsearchHost.
  - when: store.basicAuth.password and store.basicAuth.password != 'admin'
    code: password-generated
    at: common.opensearch.basicAuth.password
    message: The password in basicAuth is not used. The bundled store's user is admin, with a generated one.
    fix: Remove it. The Secret opensearch-admin in kubesphere-logging-system holds the password.
releases:
  - name: opensearch-access
    namespace: kubesphere-logging-system
    objects:
      - apiVersion: v1
        kind: Secret
        metadata: {name: opensearch-admin}
        stringData:
          username: admin
          password: ${{ password('opensearch-admin') }}
      # The image's certificates are public, and one of them is a superuser's.
      - apiVersion: networking.k8s.io/v1
        kind: NetworkPolicy
        metadata: {name: opensearch}
        spec:
          podSelector: {matchLabels: {app.kubernetes.io/name: opensearch}}
          ingress: [{from: [{podSelector: {}}]}]
  - name: opensearch-master
    namespace: kubesphere-logging-system
    chart: &opensearch
      repository: https://opensearch-project.github.io/helm-charts
      name: opensearch
      version: 3.6.0
    values:
      $merge:
        - ${{ opensearchNodes }}
        - ${{ pods(store.master) }}
      nodeGroup: master
      roles: [master]
      replicas: ${{ store.master.replicas }}
      persistence:
        size: ${{ store.master.volumeSize }}
  - name: opensearch-data
    namespace: kubesphere-logging-system
    chart: *opensearch
    values:
      $merge:
        - ${{ opensearchNodes }}
        - ${{ pods(store.data) }}
      nodeGroup: data
      roles: [data, ingest]
      replicas: ${{ store.data.replicas }}
      persistence:
        size: ${{ store.data.volumeSize }}
  - name: opensearch-dashboard
    namespace: kubesphere-logging-system
    when: common.opensearch.dashboard.enabled
    chart:
      repository: https://opensearch-project.github.io/helm-charts
      name: opensearch-dashboards
      version: 3.6.0
    values:
      $merge: ${{ pods(common.opensearch.dashboard) }}
      opensearchHosts: https://opensearch-cluster-data:9200
      image:
        repository: ${{ local_registry }}/opensearchproject/opensearch-dashboards
proofs:
  - settings:
      local_registry: registry.test
      persistence: {storageClass: fast}
      logging: {enabled: true}
      common:
        opensearch:
          nodeSelector: {pool: a}
          master: {replicas: 3, volumeSize: 5Gi, resources: {limits: {cpu: 7}}}
          data: {replicas: 4, volumeSize: 55Gi}
          dashboard: {enabled: true}
    expect:
      opensearch-master:
        - spec:
            replicas: 3
            volumeClaimTemplates: [{spec: {storageClassName: fast, /resources/requests/storage: 5Gi}}]
            /template/metadata/labels: {app.kubernetes.io/name: opensearch}
            /template/spec:
              nodeSelector: {pool: a}
              containers: [{/resources/limits/cpu: 7, env: [{/valueFrom/secretKeyRef/name: opensearch-admin}]}]
      opensearch-data:
        - spec: {replicas: 4, volumeClaimTemplates: [{/spec/resources/requests/storage: 55Gi}]}
        - {kind: Service, /metadata/name: opensearch-cluster-data}
      opensearch-dashboard:
        - /spec/template/spec: {nodeSelector: {pool: a}, containers: [{env: [{value: ~opensearch-cluster-data}]}]}
