package dev.slipway.doctor.evidence;

import static dev.slipway.kube.object.Resource.clusterScoped;
import static dev.slipway.kube.object.Resource.namespaced;

import dev.slipway.kube.object.Resource;
import java.util.List;

/** The kinds that are always collected, each in whichever version a server prefers. */
public final class Kinds {
  private static final String ADMISSION = "admissionregistration.k8s.io/v1";
  private static final String NETWORKING = "networking.k8s.io/v1";
  private static final String RBAC = "rbac.authorization.k8s.io/v1";
  private static final String STORAGE = "storage.k8s.io/v1";

  public static final Resource NAMESPACE = Resource.NAMESPACES;
  public static final Resource NODE = Resource.NODES;
  public static final Resource POD = Resource.PODS;
  public static final Resource EVENT = Resource.EVENTS;
  public static final Resource SECRET = Resource.SECRETS;
  public static final Resource CONFIG_MAP = Resource.CONFIG_MAPS;
  public static final Resource SERVICE = Resource.SERVICES;
  public static final Resource SERVICE_ACCOUNT = Resource.SERVICE_ACCOUNTS;
  public static final Resource DEPLOYMENT = Resource.DEPLOYMENTS;
  public static final Resource DAEMON_SET = Resource.DAEMON_SETS;
  public static final Resource CRD = Resource.CRDS;
  public static final Resource REPLICA_SET = namespaced("apps/v1", "ReplicaSet", "replicasets");
  public static final Resource STATEFUL_SET = namespaced("apps/v1", "StatefulSet", "statefulsets");
  public static final Resource REPLICATION_CONTROLLER =
      namespaced("v1", "ReplicationController", "replicationcontrollers");
  public static final Resource JOB = namespaced("batch/v1", "Job", "jobs");
  public static final Resource CRON_JOB = namespaced("batch/v1", "CronJob", "cronjobs");
  public static final Resource AUTOSCALER =
      namespaced("autoscaling/v2", "HorizontalPodAutoscaler", "horizontalpodautoscalers");
  public static final Resource DISRUPTION_BUDGET =
      namespaced("policy/v1", "PodDisruptionBudget", "poddisruptionbudgets");
  public static final Resource QUOTA = namespaced("v1", "ResourceQuota", "resourcequotas");
  public static final Resource LIMIT_RANGE = namespaced("v1", "LimitRange", "limitranges");
  public static final Resource PRIORITY_CLASS =
      clusterScoped("scheduling.k8s.io/v1", "PriorityClass", "priorityclasses");
  public static final Resource RUNTIME_CLASS =
      clusterScoped("node.k8s.io/v1", "RuntimeClass", "runtimeclasses");
  public static final Resource LEASE = namespaced("coordination.k8s.io/v1", "Lease", "leases");
  public static final Resource ENDPOINT_SLICE =
      namespaced("discovery.k8s.io/v1", "EndpointSlice", "endpointslices");
  public static final Resource INGRESS = namespaced(NETWORKING, "Ingress", "ingresses");
  public static final Resource INGRESS_CLASS =
      clusterScoped(NETWORKING, "IngressClass", "ingressclasses");
  public static final Resource NETWORK_POLICY =
      namespaced(NETWORKING, "NetworkPolicy", "networkpolicies");
  public static final Resource CLAIM =
      namespaced("v1", "PersistentVolumeClaim", "persistentvolumeclaims");
  public static final Resource VOLUME =
      clusterScoped("v1", "PersistentVolume", "persistentvolumes");
  public static final Resource STORAGE_CLASS =
      clusterScoped(STORAGE, "StorageClass", "storageclasses");
  public static final Resource CSI_DRIVER = clusterScoped(STORAGE, "CSIDriver", "csidrivers");
  public static final Resource CSI_NODE = clusterScoped(STORAGE, "CSINode", "csinodes");
  public static final Resource VOLUME_ATTACHMENT =
      clusterScoped(STORAGE, "VolumeAttachment", "volumeattachments");
  public static final Resource ROLE = namespaced(RBAC, "Role", "roles");
  public static final Resource ROLE_BINDING = namespaced(RBAC, "RoleBinding", "rolebindings");
  public static final Resource CLUSTER_ROLE = clusterScoped(RBAC, "ClusterRole", "clusterroles");
  public static final Resource CLUSTER_ROLE_BINDING =
      clusterScoped(RBAC, "ClusterRoleBinding", "clusterrolebindings");
  public static final Resource VALIDATING_WEBHOOKS =
      clusterScoped(ADMISSION, "ValidatingWebhookConfiguration", "validatingwebhookconfigurations");
  public static final Resource MUTATING_WEBHOOKS =
      clusterScoped(ADMISSION, "MutatingWebhookConfiguration", "mutatingwebhookconfigurations");
  public static final Resource ADMISSION_POLICY =
      clusterScoped(ADMISSION, "ValidatingAdmissionPolicy", "validatingadmissionpolicies");
  public static final Resource ADMISSION_POLICY_BINDING =
      clusterScoped(
          ADMISSION, "ValidatingAdmissionPolicyBinding", "validatingadmissionpolicybindings");
  public static final Resource API_SERVICE =
      clusterScoped("apiregistration.k8s.io/v1", "APIService", "apiservices");
  public static final Resource SIGNING_REQUEST =
      clusterScoped(
          "certificates.k8s.io/v1", "CertificateSigningRequest", "certificatesigningrequests");

  public static final List<Resource> ALL =
      List.of(
          NAMESPACE,
          NODE,
          POD,
          EVENT,
          SECRET,
          CONFIG_MAP,
          SERVICE,
          SERVICE_ACCOUNT,
          DEPLOYMENT,
          DAEMON_SET,
          CRD,
          REPLICA_SET,
          STATEFUL_SET,
          REPLICATION_CONTROLLER,
          JOB,
          CRON_JOB,
          AUTOSCALER,
          DISRUPTION_BUDGET,
          QUOTA,
          LIMIT_RANGE,
          PRIORITY_CLASS,
          RUNTIME_CLASS,
          LEASE,
          ENDPOINT_SLICE,
          INGRESS,
          INGRESS_CLASS,
          NETWORK_POLICY,
          CLAIM,
          VOLUME,
          STORAGE_CLASS,
          CSI_DRIVER,
          CSI_NODE,
          VOLUME_ATTACHMENT,
          ROLE,
          ROLE_BINDING,
          CLUSTER_ROLE,
          CLUSTER_ROLE_BINDING,
          VALIDATING_WEBHOOKS,
          MUTATING_WEBHOOKS,
          ADMISSION_POLICY,
          ADMISSION_POLICY_BINDING,
          API_SERVICE,
          SIGNING_REQUEST);

  private Kinds() {}
}
