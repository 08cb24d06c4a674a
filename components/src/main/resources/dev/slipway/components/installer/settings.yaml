# The settings of a ClusterConfiguration, as ks-installer 3.4.1 spells them. docs/catalogue.md
# explains the keys. InstallerSettings adds the older spellings of whole sections.
nodeSelector: {type: labels}
tolerations: {type: list}
affinity: {type: map}
local_registry: {type: registry}
persistence.storageClass: {type: name}
persistence.localStorage.enabled: {type: boolean}
persistence.localStorage.path: {type: path, default: /var/openebs/local}
persistence.localStorage: {type: pods}
metrics_server: {type: pods}
metrics_server.enabled: {type: boolean, default: false}
metrics_server.kubeletInsecureTls: {type: boolean, default: true}

common.core.console: {type: pods}
common.core.console.enabled: {type: boolean, default: true}
common.core.console.port: {type: port, default: 30880}
common.core.console.type: {choices: [NodePort, ClusterIP, LoadBalancer], default: NodePort}

etcd.monitoring: {type: boolean, default: false}
etcd.endpointIps: {type: addresses}
etcd.port: {type: port, default: 2379}
etcd.tlsEnable: {type: boolean, default: true}
common.monitoring.type: {choices: [internal, external], default: internal}
common.monitoring.endpoint: {type: url, default: "http://prometheus-operated.kubesphere-monitoring-system.svc:9090"}
common.monitoring.GPUMonitoring.enabled: {type: boolean, default: false}
monitoring: {type: placement}
monitoring.enabled: {type: boolean, default: true}
monitoring.storageClass: {type: name}
monitoring.node_exporter: {type: daemon}
monitoring.node_exporter.port: {type: port, default: 9100}
monitoring.kube_state_metrics: {type: pods}
monitoring.prometheus: {type: pods}
monitoring.prometheus.replicas: {type: count, default: 1, formerly: monitoring.prometheusReplicas}
monitoring.prometheus.volumeSize: {type: quantity, default: 20Gi, formerly: monitoring.prometheusVolumeSize}
monitoring.prometheus.resources.requests.memory: {type: quantity, formerly: monitoring.prometheusMemoryRequest}
monitoring.prometheus.operator: {type: pods}
monitoring.alertmanager: {type: pods}
monitoring.alertmanager.replicas: {type: count, default: 1, formerly: monitoring.alertmanagerReplicas}
monitoring.grafana: {type: pods}
monitoring.grafana.enabled: {type: boolean, default: false}
monitoring.gpu.nvidia_dcgm_exporter: {type: daemon}
monitoring.gpu.nvidia_dcgm_exporter.enabled: {type: boolean, default: false}
alerting: {type: placement}
alerting.enabled: {type: boolean, default: false}
alerting.thanosruler: {type: pods}
alerting.thanosruler.replicas: {type: count, default: 1, formerly: alerting.thanosRulerReplicas}

common.es: {type: placement}
common.es.enabled: {type: boolean, default: true}
common.es.master: {type: pods}
common.es.master.replicas: {type: count, default: 1, formerly: common.es.elasticsearchMasterReplicas}
common.es.master.volumeSize: {type: quantity, default: 4Gi, formerly: common.es.elasticsearchMasterVolumeSize}
common.es.data: {type: pods}
common.es.data.replicas: {type: count, default: 1, formerly: common.es.elasticsearchDataReplicas}
common.es.data.volumeSize: {type: quantity, default: 20Gi, formerly: common.es.elasticsearchDataVolumeSize}
common.es.logMaxAge: {type: count, default: 7}
common.es.elkPrefix: {type: word, default: logstash}
common.es.basicAuth.enabled: {type: boolean, default: false}
common.es.basicAuth.username: {type: text}
common.es.basicAuth.password: {type: secret}
common.es.externalElasticsearchHost: {type: host, formerly: common.es.externalElasticsearchUrl}
common.es.externalElasticsearchPort: {type: port, default: 9200}
common.es.externalElasticsearchProtocol: {choices: [http, https], default: http}
common.es.tlsVerify: {type: boolean, default: true}
common.opensearch: {type: placement}
common.opensearch.enabled: {type: boolean, default: true}
common.opensearch.master: {type: pods}
common.opensearch.master.replicas: {type: count, default: 1}
common.opensearch.master.volumeSize: {type: quantity, default: 4Gi}
common.opensearch.data: {type: pods}
common.opensearch.data.replicas: {type: count, default: 1}
common.opensearch.data.volumeSize: {type: quantity, default: 20Gi}
common.opensearch.logMaxAge: {type: count, default: 7}
common.opensearch.opensearchPrefix: {type: word, default: whizard}
common.opensearch.basicAuth.enabled: {type: boolean, default: true}
common.opensearch.basicAuth.username: {type: text, default: admin}
common.opensearch.basicAuth.password: {type: secret}
common.opensearch.externalOpensearchHost: {type: host}
common.opensearch.externalOpensearchPort: {type: port, default: 9200}
common.opensearch.externalOpensearchProtocol: {choices: [http, https], default: https}
common.opensearch.tlsVerify: {type: boolean, default: true}
common.opensearch.dashboard: {type: pods}
common.opensearch.dashboard.enabled: {type: boolean, default: false}
logging.enabled: {type: boolean, default: false}
logging.fluentbit: {type: daemon}
# Fluent Bit is set to read the logs of any of them.
logging.containerruntime: {choices: [docker, containerd, crio]}
events: {type: placement}
events.enabled: {type: boolean, default: false}
events.exporter: {type: pods}
auditing.enabled: {type: boolean, default: false}
auditing.logPath: {type: logfile, default: /var/log/kubernetes/audit/audit.log}
auditing.webhook.resources: {type: resources}

devops: {type: placement}
devops.enabled: {type: boolean, default: false}
devops.jenkinsCpuReq: {type: quantity, default: "0.5"}
devops.jenkinsCpuLim: {type: quantity, default: "1"}
devops.jenkinsMemoryReq: {type: quantity, default: 4Gi}
devops.jenkinsMemoryLim: {type: quantity, default: 4Gi}
devops.jenkinsVolumeSize: {type: quantity, default: 16Gi}
devops.jenkinsJavaOpts_Xms: {type: heap}
devops.jenkinsJavaOpts_Xmx: {type: heap}
devops.jenkinsJavaOpts_MaxRAM: {type: heap}

servicemesh: {type: placement}
servicemesh.enabled: {type: boolean, default: false}
servicemesh.istio.components.ingressGateways: {type: switches}
servicemesh.istio.components.cni.enabled: {type: boolean, default: false}

edgeruntime.enabled: {type: boolean, default: false, formerly: kubeedge.enabled}
edgeruntime.kubeedge.enabled: {type: boolean, default: false}
edgeruntime.kubeedge.cloudCore: {type: pods}
edgeruntime.kubeedge.cloudCore.hostNetWork: {type: boolean, default: false}
edgeruntime.kubeedge.cloudCore.cloudHub.advertiseAddress: {type: hosts}
edgeruntime.kubeedge.cloudCore.cloudHub.nodeLimit: {type: count}
edgeruntime.kubeedge.cloudCore.service.cloudhubNodePort: {type: port, default: 30000}
edgeruntime.kubeedge.cloudCore.service.cloudhubQuicNodePort: {type: port, default: 30001}
edgeruntime.kubeedge.cloudCore.service.cloudhubHttpsNodePort: {type: port, default: 30002}
edgeruntime.kubeedge.cloudCore.service.cloudstreamNodePort: {type: port, default: 30003}
edgeruntime.kubeedge.cloudCore.service.tunnelNodePort: {type: port, default: 30004}
edgeruntime.kubeedge.iptables-manager: {type: daemon}
edgeruntime.kubeedge.iptables-manager.enabled: {type: boolean, default: true}
edgeruntime.kubeedge.iptables-manager.mode: {choices: [external, internal], default: external}

gatekeeper: {type: placement}
gatekeeper.enabled: {type: boolean, default: false}
gatekeeper.controller_manager: {type: pods}
gatekeeper.audit: {type: pods}

multicluster.clusterRole: {choices: [none, host, member], default: none}
