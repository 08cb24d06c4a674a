apiVersion: slipway.dev/v1alpha1
kind: CatalogueEntry
name: monitoring
kubernetes: 1.24-1.36
when: monitoring.enabled and common.monitoring.type != 'external'
status: [monitoring]
storageClass: ${{ monitoring.storageClass or persistence.storageClass }}
define:
  bundledPrometheus: ${{ monitoring.enabled and common.monitoring.type != 'external' }}
  etcdOverTls: ${{ etcd.monitoring and etcd.tlsEnable }}
findings:
  - when: etcdOverTls
    code: etcd-certificates
    at: etcd.monitoring
    message: Prometheus starts only once it has a client certificate for etcd.
    fix: >-
      Make the Secret kube-etcd-client-certs in kubesphere-monitoring-system, with the keys
      etcd-client-ca.crt, etcd-client.crt and etcd-client.key.
  - when: etcd.monitoring and not etcd.endpointIps
    code: etcd-addresses
    at: etcd.endpointIps
    message: No address of etcd is given, so it is monitored only if it runs as pods of the cluster.
    fix: List the addresses of its members in etcd.endpointIps.
releases:
  - name: monitoring
    namespace: kubesphere-monitoring-system
    chart:
      repository: https://prometheus-community.github.io/helm-charts
      name: kube-prometheus-stack
      versions: {"1.24": 72.9.1, 1.25-1.36: 88.5.3}
    healthy:
      - {kind: Prometheus, condition: Available}
      - {kind: Alertmanager, condition: Available}
    values:
      fullnameOverride: monitoring
      global:
        imageRegistry: ${{ local_registry }}
      prometheusOperator:
        $merge: ${{ pods(monitoring.prometheus.operator) }}
        admissionWebhooks:
          patch: ${{ placement(monitoring.prometheus.operator) }}
      prometheus:
        prometheusSpec:
          $merge: ${{ pods(monitoring.prometheus) }}
          replicas: ${{ monitoring.prometheus.replicas }}
          # Take everyone's monitors, and all rules but those of Thanos Ruler.
          serviceMonitorSelectorNilUsesHelmValues: false
          podMonitorSelectorNilUsesHelmValues: false
          probeSelectorNilUsesHelmValues: false
          ruleSelector:
            matchExpressions: [{key: role, operator: NotIn, values: [thanos-alerting-rules]}]
          secrets:
            - ${{ if(etcdOverTls, 'kube-etcd-client-certs', '') }}
          storageSpec:
            volumeClaimTemplate:
              spec:
                storageClassName: ${{ storageClass }}
                accessModes: [ReadWriteOnce]
                resources:
                  requests:
                    storage: ${{ monitoring.prometheus.volumeSize }}
      alertmanager:
        alertmanagerSpec:
          $merge: ${{ pods(monitoring.alertmanager) }}
          replicas: ${{ monitoring.alertmanager.replicas }}
      kube-state-metrics: ${{ pods(monitoring.kube_state_metrics) }}
      prometheus-node-exporter:
        $merge: ${{ pods(monitoring.node_exporter) }}
        service:
          port: ${{ monitoring.node_exporter.port }}
          targetPort: ${{ monitoring.node_exporter.port }}
      grafana:
        $merge: ${{ pods(monitoring.grafana) }}
        enabled: ${{ monitoring.grafana.enabled }}
        adminPassword: ${{ if(monitoring.grafana.enabled, password('grafana-admin'), '') }}
      kubeEtcd:
        enabled: ${{ etcd.monitoring }}
        endpoints: ${{ etcd.endpointIps }}
        service:
          port: ${{ etcd.port }}
          targetPort: ${{ etcd.port }}
        serviceMonitor:
          $if: etcdOverTls
          scheme: https
          caFile: /etc/prometheus/secrets/kube-etcd-client-certs/etcd-client-ca.crt
          certFile: /etc/prometheus/secrets/kube-etcd-client-certs/etcd-client.crt
          keyFile: /etc/prometheus/secrets/kube-etcd-client-certs/etcd-client.key
  - name: dcgm-exporter
    namespace: kubesphere-monitoring-system
    when: monitoring.gpu.nvidia_dcgm_exporter.enabled or common.monitoring.GPUMonitoring.enabled
    chart:
      repository: https://nvidia.github.io/dcgm-exporter/helm-charts
      name: dcgm-exporter
      version: 4.8.2
    values:
      $merge: ${{ pods(monitoring.gpu.nvidia_dcgm_exporter) }}
      # It cannot start without a GPU. NVIDIA's feature discovery sets this label.
      nodeSelector:
        $if: not monitoring.gpu.nvidia_dcgm_exporter.nodeSelector and not monitoring.gpu.nvidia_dcgm_exporter.affinity
        nvidia.com/gpu.present: "true"
      image:
        repository: ${{ local_registry }}/nvidia/k8s/dcgm-exporter
proofs:
  - settings:
      local_registry: registry.test
      etcd: {monitoring: true, endpointIps: "10.0.0.1,10.0.0.2", port: 2479}
      monitoring:
        storageClass: fast
        nodeSelector: {pool: a}
        prometheus: {replicas: 3, volumeSize: 33Gi, resources: {limits: {cpu: 7}}, operator: {resources: {limits: {cpu: 6}}}}
        alertmanager: {replicas: 5, resources: {limits: {cpu: 5}}}
        kube_state_metrics: {resources: {limits: {cpu: 4}}}
        node_exporter: {port: 9111, resources: {limits: {cpu: 3}}}
        grafana: {enabled: true, resources: {limits: {cpu: 2}}}
        gpu: {nvidia_dcgm_exporter: {enabled: true, resources: {limits: {cpu: 8}}}}
    expect:
      monitoring:
        - kind: Prometheus
          spec:
            replicas: 3
            nodeSelector: {pool: a}
            secrets: [kube-etcd-client-certs]
            /resources/limits/cpu: 7
            /storage/volumeClaimTemplate/spec: {storageClassName: fast, /resources/requests/storage: 33Gi}
        - {kind: Alertmanager, spec: {replicas: 5, nodeSelector: {pool: a}, /resources/limits/cpu: 5}}
        - /spec/template/spec: {nodeSelector: {pool: a}, containers: [{name: kube-prometheus-stack, /resources/limits/cpu: 6}]}
        - /spec/template/spec: {nodeSelector: {pool: a}, containers: [{name: kube-state-metrics, /resources/limits/cpu: 4}]}
        - /spec/template/spec: {nodeSelector: {pool: a}, containers: [{name: grafana, /resources/limits/cpu: 2}]}
        - /spec/template/spec/containers: [{name: node-exporter, ports: [{containerPort: 9111}], /resources/limits/cpu: 3}]
        - {kind: Endpoints, subsets: [{addresses: [{ip: 10.0.0.1}, {ip: 10.0.0.2}], ports: [{port: 2479}]}]}
        - {kind: ServiceMonitor, /metadata/name: ~etcd, /spec/endpoints: [{scheme: https, /tlsConfig/keyFile: ~etcd-client.key}]}
      dcgm-exporter:
        - /spec/template/spec: {nodeSelector: {nvidia.com/gpu.present: "true"}, containers: [{/resources/limits/cpu: 8}]}
    absent:
      monitoring: [{kind: DaemonSet, /spec/template/spec/nodeSelector: {pool: a}}]
  - settings: {}
    absent:
      monitoring: [{kind: ServiceMonitor, /metadata/name: ~etcd}, {kind: Deployment, /metadata/name: ~grafana}]
