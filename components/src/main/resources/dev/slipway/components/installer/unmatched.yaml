# What Slipway has no equal for. Each key maps to the values at which it asks for nothing, since
# ks-installer's samples have them. With `while`, it asks for nothing unless that switch is on.
- because: The console is Headlamp, where users sign in with Kubernetes tokens
  fix: Remove it. Make a token with `kubectl create token`, or give the API server an OIDC provider.
  keys:
    authentication: []
    common.core.console.enableMultiLogin: [true]
- because: KubeSphere's own API server and controllers are not installed
  keys:
    common.core.apiserver: []
    common.core.controllerManager: []
    common.gpu.kinds: [[{resourceName: nvidia.com/gpu, resourceType: GPU, default: true}]]
    terminal.image: ["alpine:3.15"]
    terminal.timeout: [600]
- because: Images keep their upstream names and tags
  fix: Remove it. To pull from a registry of your own, set local_registry.
  keys: {namespace_override: [], dev_tag: [], zone: []}
- because: No component needs Redis, OpenLDAP, MySQL, an etcd of its own or an object store
  keys:
    common.redis.enabled: []
    common.redis.enableHA: []
    common.redis.volumeSize: [2Gi]
    common.redisVolumSize: [2Gi]
    common.openldap.enabled: []
    common.openldap.volumeSize: [2Gi]
    common.openldapVolumeSize: [2Gi]
    common.minio.volumeSize: [20Gi]
    common.minioVolumeSize: [20Gi]
    common.mysqlVolumeSize: [20Gi]
    common.etcdVolumeSize: [20Gi]
    common.s3: []
- because: Alertmanager sends the notifications, without KubeSphere's notification manager
  fix: Remove it, and name the receivers in an AlertmanagerConfig object.
  keys: {monitoring.notification_manager: [], notification.enabled: []}
- because: The exporters run without a proxy
  keys: {monitoring.kube_rbac_proxy: []}
- because: Only what containers write to their standard streams is collected
  fix: Set logging.logsidecar.enabled to false. Give a pod that logs to files a sidecar that prints them.
  while: logging.enabled
  keys:
    logging.logsidecar.enabled: []
    logging.logsidecar.replicas: [2]
    logging.logsidecar.resources: []
    logging.logsidecarReplicas: [2]
- because: Events are stored, and no rules are run on them
  fix: Set events.ruler.enabled to false, and remove the rest.
  while: events.enabled
  keys:
    events.ruler.enabled: []
    events.ruler.replicas: [2]
    events.ruler.resources: []
    events.operator: []
- because: The audit log is read from the control plane's disks, without an operator
  while: auditing.enabled
  keys: {auditing.operator: []}
- because: The fleet is not set up through this file
  fix: Remove it; docs/members.md shows how clusters join a fleet.
  keys:
    multicluster.hostClusterName: []
    multicluster.proxyPublishAddress: []
    multicluster.clusterControllerResyncPeriod: []
- because: It switches on a page of KubeSphere's console
  fix: Remove it. Network policies and Calico's address pools work without it.
  keys: {network.networkpolicy.enabled: [], networkpolicy.enabled: [], network.ippool.type: [none]}
- because: Weave Scope is no longer maintained
  keys: {network.topology.type: [none]}
- because: There is no app store
  fix: Remove it. Install charts with Helm, or as catalogue entries of your own.
  keys: {openpitrix.store.enabled: [], openpitrix.enabled: []}
- because: KubeEdge's chart fixes the ports inside the cluster, and lacks KubeSphere's additions
  while: edgeruntime.enabled
  keys:
    edgeruntime.kubeedge.cloudCore.cloudhubPort: [10000]
    edgeruntime.kubeedge.cloudCore.cloudhubQuicPort: [10001]
    edgeruntime.kubeedge.cloudCore.cloudhubHttpsPort: [10002]
    edgeruntime.kubeedge.cloudCore.cloudstreamPort: [10003]
    edgeruntime.kubeedge.cloudCore.tunnelPort: [10004]
    edgeruntime.kubeedge.edgeWatcher: []
    edgeruntime.kubeedge.edgeService: []
