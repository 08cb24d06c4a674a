apiVersion: slipway.dev/v1alpha1
kind: CatalogueEntry
name: service-mesh
kubernetes: 1.24-1.36
when: servicemesh.enabled
needs:
  - {name: monitoring, when: bundledPrometheus}
status: [servicemesh]
define:
  istio:
    global:
      hub: ${{ local_registry }}/istio
releases:
  - name: istio-base
    namespace: istio-system
    chart:
      repository: &istio https://istio-release.storage.googleapis.com/charts
      name: base
      versions: &versions {"1.24": 1.18.7, 1.25-1.28: 1.20.8, 1.29-1.31: 1.26.8, 1.32-1.36: 1.30.3}
  - name: istio-cni
    namespace: kube-system
    when: servicemesh.istio.components.cni.enabled
    chart: {repository: *istio, name: cni, versions: *versions}
    values: ${{ istio }}
  - name: istiod
    namespace: istio-system
    chart: {repository: *istio, name: istiod, versions: *versions}
    values:
      $merge: ${{ istio }}
      pilot:
        $merge: ${{ placement(servicemesh) }}
        cni:
          enabled: ${{ servicemesh.istio.components.cni.enabled }}
      # The same switch, as Istio 1.20 and older spell it.
      istio_cni:
        enabled: ${{ servicemesh.istio.components.cni.enabled }}
      meshConfig:
        enableTracing: true
        defaultProviders: {tracing: [jaeger]}
        extensionProviders:
          - name: jaeger
            opentelemetry: {service: jaeger.istio-system.svc.cluster.local, port: 4317}
  - each: servicemesh.istio.components.ingressGateways
    when: item.enabled
    name: ${{ item.name }}
    namespace: istio-system
    chart: {repository: *istio, name: gateway, versions: *versions}
    values: ${{ placement(servicemesh) }}
  - name: jaeger
    namespace: istio-system
    chart: {repository: "https://jaegertracing.github.io/helm-charts", name: jaeger, version: 4.11.1}
    values:
      jaeger:
        $merge: ${{ placement(servicemesh) }}
        image:
          registry: ${{ local_registry }}
  - name: kiali
    namespace: istio-system
    when: monitoring.enabled
    chart:
      repository: https://kiali.org/helm-charts
      name: kiali-server
      versions: {"1.24": 1.73.0, 1.25-1.28: 1.89.0, 1.29-1.36: 2.29.0}
    values:
      login_token:
        signing_key: ${{ digest(password('kiali-signing-key')) }}
      deployment:
        image_name: ${{ local_registry }}/kiali/kiali
        node_selector: ${{ servicemesh.nodeSelector }}
        tolerations: ${{ servicemesh.tolerations }}
        affinity:
          node: ${{ servicemesh.affinity.nodeAffinity }}
          pod: ${{ servicemesh.affinity.podAffinity }}
          pod_anti: ${{ servicemesh.affinity.podAntiAffinity }}
      external_services:
        prometheus:
          url: ${{ common.monitoring.endpoint }}
  - name: istio-monitors
    namespace: istio-system
    when: bundledPrometheus
    objects:
      - apiVersion: monitoring.coreos.com/v1
        kind: PodMonitor
        metadata: {name: istio-proxies}
        spec:
          namespaceSelector: {any: true}
          selector: {matchExpressions: [{key: service.istio.io/canonical-name, operator: Exists}]}
          podMetricsEndpoints: [{port: http-envoy-prom, path: /stats/prometheus}]
      - apiVersion: monitoring.coreos.com/v1
        kind: ServiceMonitor
        metadata: {name: istiod}
        spec:
          selector: {matchLabels: {app: istiod}}
          endpoints: [{port: http-monitoring}]
proofs:
  - settings:
      local_registry: registry.test
      servicemesh:
        enabled: true
        nodeSelector: {pool: a}
        istio: {components: {cni: {enabled: true}, ingressGateways: [{name: front, enabled: true}]}}
    expect:
      istio-cni: [{kind: DaemonSet}]
      istiod:
        - {kind: Deployment, /spec/template/spec/nodeSelector: {pool: a}}
        - {kind: ConfigMap, /data/mesh: ~jaeger.istio-system}
      front: [{kind: Deployment, /metadata/name: front, /spec/template/spec/nodeSelector: {pool: a}}]
      jaeger:
        - {kind: Service, /metadata/name: jaeger, /spec/ports: [{port: 4317}]}
        - /spec/template/spec/nodeSelector: {pool: a}
      kiali:
        - {kind: ConfigMap, /data/config.yaml: ~prometheus-operated.kubesphere-monitoring-system}
        - /spec/template/spec/nodeSelector: {pool: a}
