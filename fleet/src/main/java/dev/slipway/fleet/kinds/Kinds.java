package dev.slipway.fleet.kinds;

import dev.slipway.kube.object.Kind;
import java.util.Set;

/** Finds the rules for a kind, in whatever version it is served. */
public final class Kinds {
  /** Kinds in these groups get their status from the hub's own server, or have none. */
  private static final Set<String> BUILT_IN_GROUPS =
      Set.of(
          "",
          "apps",
          "admissionregistration.k8s.io",
          "apiextensions.k8s.io",
          "apiregistration.k8s.io",
          "certificates.k8s.io",
          "flowcontrol.apiserver.k8s.io",
          "networking.k8s.io",
          "resource.k8s.io",
          "storage.k8s.io");

  private Kinds() {}

  public static Interpreter of(Kind kind) {
    return switch (kind.group() + "/" + kind.name()) {
      case "apps/Deployment" -> new Deployments();
      case "apps/StatefulSet" -> new StatefulSets();
      case "apps/DaemonSet" -> new DaemonSets();
      case "apps/ReplicaSet", "/ReplicationController" -> new ReplicaSets();
      case "batch/Job" -> new Jobs();
      case "batch/CronJob" -> new CronJobs();
      case "/Pod" -> new Pods();
      case "/Service" -> new Services();
      case "networking.k8s.io/Ingress" -> new Ingresses();
      case "/PersistentVolumeClaim" -> new VolumeClaims();
      case "/PersistentVolume" -> new Volumes();
      case "/ServiceAccount" -> new ServiceAccounts();
      case "/Secret" -> new Secrets();
      case "/Namespace" -> new Namespaces();
      case "rbac.authorization.k8s.io/ClusterRole" -> new ClusterRoles();
      case "policy/PodDisruptionBudget" -> new DisruptionBudgets();
      case "autoscaling/HorizontalPodAutoscaler" -> new Autoscalers();
      default -> BUILT_IN_GROUPS.contains(kind.group()) ? new Plain() : new CustomKinds();
    };
  }

  /** Whether the hub has no rules of the kind's own, and judges it by conventions. */
  public static boolean isCustom(Kind kind) {
    return of(kind) instanceof CustomKinds;
  }

  /** Whether deleting an object of the kind may delete data that no template holds. */
  public static boolean holdsData(Kind kind) {
    return of(kind) instanceof VolumeClaims || of(kind) instanceof Volumes;
  }

  private static final class Plain implements Interpreter {}
}
