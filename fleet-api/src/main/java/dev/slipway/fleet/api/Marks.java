package dev.slipway.fleet.api;

/** Namespaces, labels, annotations, finalizers and taints that others may rely on. */
public final class Marks {
  public static final String SYSTEM_NAMESPACE = "karmada-system";
  public static final String CLUSTER_NAMESPACE = "karmada-cluster";

  /** With a cluster's name, the namespace of its Works. */
  public static final String EXECUTION_PREFIX = "karmada-es-";

  /** The label, always "true", without which nothing on a member is ever deleted. */
  public static final String MANAGED = "karmada.io/managed";

  public static final String WORK_ID = "work.karmada.io/permanent-id";
  public static final String WORK_NAME = "work.karmada.io/name";
  public static final String WORK_NAMESPACE = "work.karmada.io/namespace";
  public static final String CONFLICT_RESOLUTION = "work.karmada.io/conflict-resolution";

  public static final String TEMPLATE_UID = "resourcetemplate.karmada.io/uid";
  public static final String TEMPLATE_GENERATION = "resourcetemplate.karmada.io/generation";
  public static final String MANAGED_LABELS = "resourcetemplate.karmada.io/managed-labels";
  public static final String MANAGED_ANNOTATIONS =
      "resourcetemplate.karmada.io/managed-annotations";
  public static final String RETAIN_REPLICAS = "resourcetemplate.karmada.io/retain-replicas";
  public static final String DELETION_PROTECTED = "resourcetemplate.karmada.io/deletion-protected";
  public static final String SKIP_NAMESPACE = "namespace.karmada.io/skip-auto-propagation";

  public static final String APPLIED_PLACEMENT = "policy.karmada.io/applied-placement";
  public static final String APPLIED_OVERRIDES = "policy.karmada.io/applied-overrides";
  public static final String APPLIED_CLUSTER_OVERRIDES =
      "policy.karmada.io/applied-cluster-overrides";
  public static final String DEPENDENCIES = "resourcebinding.karmada.io/dependencies";

  public static final String CLUSTER_FINALIZER = "karmada.io/cluster-controller";
  public static final String WORK_FINALIZER = "karmada.io/execution-controller";

  public static final String NOT_READY_TAINT = "cluster.karmada.io/not-ready";
  public static final String UNREACHABLE_TAINT = "cluster.karmada.io/unreachable";

  public static final String CORDON_TAINT = "cluster.karmada.io/unschedulable";

  /** Moves away all that can go elsewhere, with the effect NoExecute. */
  public static final String DRAINED_TAINT = "slipway.dev/drained";

  /**
   * Lends a cluster's divided replicas to the others until it is lifted, with the effect
   * NoSchedule.
   */
  public static final String MAINTENANCE_TAINT = "slipway.dev/maintenance";

  /** On a Cluster: "true" removes its workloads when it is deleted, rather than leaving them. */
  public static final String DELETE_WORKLOADS = "slipway.dev/delete-workloads";

  /** The label, with the cluster's name, on what a join made on the hub and on the member. */
  public static final String JOINED_AS = "slipway.dev/joined-as";

  /**
   * On a Cluster: "true" or "false" says whether it adds nodes on demand, where the hub cannot
   * tell.
   */
  public static final String AUTOSCALED = "slipway.dev/autoscaled";

  private Marks() {}

  public static String executionNamespace(String cluster) {
    return EXECUTION_PREFIX + cluster;
  }
}
