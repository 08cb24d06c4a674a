apiVersion: slipway.dev/v1alpha1
kind: CatalogueEntry
name: log-output
kubernetes: 1.24-1.36
# What logging, events and auditing share: the way to the store, and the removal of old indices.
when: false
needs:
  - {name: log-store, when: not externalStore}
status: [fluentbit]
define:
  externalOpensearch: ${{ common.opensearch.enabled and common.opensearch.externalOpensearchHost }}
  externalEs: ${{ not externalOpensearch and common.es.enabled and common.es.externalElasticsearchHost }}
  externalStore: ${{ externalOpensearch or externalEs }}
  # Files from before 3.4 describe the store under common.es.
  esSection: ${{ externalEs or not common.opensearch.enabled or not given(common.opensearch) }}
  store:
    $merge: ${{ if(esSection, common.es, common.opensearch) }}
    prefix: ks-${{ if(esSection, common.es.elkPrefix, common.opensearch.opensearchPrefix) }}
  output:
    $merge:
      - $if: not externalStore
        host: opensearch-cluster-data.kubesphere-logging-system.svc
        port: 9200
        protocol: https
        user: admin
        password: ${{ password('opensearch-admin') }}
      - $if: externalStore
        host: ${{ externalStore }}
        port: ${{ store.externalElasticsearchPort or store.externalOpensearchPort }}
        protocol: ${{ store.externalElasticsearchProtocol or store.externalOpensearchProtocol }}
        verify: ${{ store.tlsVerify }}
      - $if: externalStore and store.basicAuth.enabled
        user: ${{ store.basicAuth.username }}
        password: ${{ store.basicAuth.password }}
  # Fluent Bit's values, less its input. It takes the credentials from its environment.
  shipper:
    image:
      repository: ${{ local_registry }}/fluent/fluent-bit
    testFramework: {enabled: false}
    envFrom: [{secretRef: {name: log-output}}]
    podAnnotations:
      $if: output.user
      slipway.dev/credentials: ${{ digest(saltedCredentials) }}
    config:
      filters: ""
      outputs: |
        [OUTPUT]
            Name ${{ if(externalEs, 'es', 'opensearch') }}
            Match *
            Host ${{ output.host }}
            Port ${{ output.port }}
            tls ${{ if(output.protocol == 'https', 'On', 'Off') }}
            tls.verify ${{ if(output.verify, 'On', 'Off') }}
            ${{ if(output.user, 'HTTP_User ${STORE_USER}', '') }}
            ${{ if(output.user, 'HTTP_Passwd ${STORE_PASSWORD}', '') }}
            Logstash_Format On
            Logstash_Prefix ${{ store.prefix }}-${STORE_INDEX}
            Suppress_Type_Name On
            Replace_Dots On
            Generate_ID On
            Retry_Limit 10
  saltedCredentials: ${{ password('log-output-salt') }}:${{ output.user }}:${{ output.password or '' }}
findings:
  - when: externalStore and store.basicAuth.enabled and not (output.user and output.password)
    severity: error
    code: no-credentials
    at: common
    message: basicAuth is on for the external log store, without a user name or a password.
    fix: Give both, or set basicAuth.enabled to false.
  - when: externalOpensearch and common.es.enabled and common.es.externalElasticsearchHost
    code: two-log-stores
    at: common.es.externalElasticsearchHost
    message: Two external stores are named, and only OpenSearch is written to.
    fix: Remove one of the two.
releases:
  - name: log-output
    namespace: kubesphere-logging-system
    objects:
      - apiVersion: v1
        kind: Secret
        metadata: {name: log-output}
        stringData:
          STORE_URL: ${{ output.protocol }}://${{ output.host }}:${{ output.port }}
          STORE_USER: ${{ output.user }}
          STORE_PASSWORD: ${{ output.password }}
      - $if: store.logMaxAge != 0
        apiVersion: batch/v1
        kind: CronJob
        metadata: {name: log-retention}
        spec:
          schedule: 0 1 * * *
          concurrencyPolicy: Forbid
          jobTemplate:
            spec:
              activeDeadlineSeconds: 3600
              template:
                spec:
                  $merge: ${{ placement(store) }}
                  restartPolicy: Never
                  automountServiceAccountToken: false
                  containers:
                    - name: remove-old-indices
                      image: ${{ local_registry or 'docker.io' }}/curlimages/curl:8.11.1
                      envFrom: [{secretRef: {name: log-output}}]
                      env:
                        - {name: PREFIX, value: "${{ store.prefix }}"}
                        - {name: DAYS, value: "${{ store.logMaxAge }}${{ '' }}"}
                        - {name: TRUST, value: "${{ if(output.verify, '--no-insecure', '--insecure') }}"}
                      command:
                        - sh
                        - -euc
                        - |
                          store() {
                            login=$(printf '%s:%s' "${STORE_USER:-}" "${STORE_PASSWORD:-}" | base64 | tr -d '\n')
                            printf '%s' "${STORE_USER:+Authorization: Basic $login}" | curl -fsS "$TRUST" -H @- "$@"
                          }
                          oldest=$(date -u -d "@$(( $(date +%s) - DAYS * 86400 ))" +%Y%m%d)
                          indices=$(store "$STORE_URL/_cat/indices/$PREFIX-*?h=index")
                          for index in $indices; do
                            day=$(echo "${index#"$PREFIX"-}" |
                              sed -nE 's/^(log|logging|events|auditing)-([0-9]{4})\.([0-9]{2})\.([0-9]{2})$/\2\3\4/p')
                            if [ -n "$day" ] && [ "$day" -lt "$oldest" ]; then
                              echo "Removing $index"
                              store -X DELETE "$STORE_URL/$index"
                            fi
                          done
proofs:
  - settings:
      local_registry: registry.test
      events: {enabled: true}
      common: {es: {externalElasticsearchUrl: search.test, logMaxAge: 3, elkPrefix: k8s}}
    expect:
      log-output:
        - {kind: Secret, stringData: {STORE_URL: "http://search.test:9200"}}
        - /spec/jobTemplate/spec/template/spec/containers: [{env: [{name: DAYS, value: 3}, {name: PREFIX, value: ks-k8s}]}]
