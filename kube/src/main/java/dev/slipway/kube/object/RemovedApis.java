package dev.slipway.kube.object;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The API versions that Kubernetes has stopped serving, after its migration guide. */
public final class RemovedApis {
  /**
   * One kind in one API version.
   *
   * @param minor the first 1.x release without it
   * @param successor the API version to use; "" if the kind is gone altogether
   */
  public record Removal(Kind kind, int minor, String successor) {
    public String release() {
      return "1." + minor;
    }
  }

  /** Release, version, successor in the same group unless it names one, kinds. */
  private static final String TABLE =
      """
      16 extensions/v1beta1 apps/v1 DaemonSet Deployment ReplicaSet
      16 extensions/v1beta1 networking.k8s.io/v1 NetworkPolicy
      16 extensions/v1beta1 - PodSecurityPolicy
      16 apps/v1beta1 v1 Deployment StatefulSet ReplicaSet
      16 apps/v1beta2 v1 DaemonSet Deployment StatefulSet ReplicaSet
      22 admissionregistration.k8s.io/v1beta1 v1 MutatingWebhookConfiguration ValidatingWebhookConfiguration
      22 apiextensions.k8s.io/v1beta1 v1 CustomResourceDefinition
      22 apiregistration.k8s.io/v1beta1 v1 APIService
      22 authentication.k8s.io/v1beta1 v1 TokenReview
      22 authorization.k8s.io/v1beta1 v1 SubjectAccessReview LocalSubjectAccessReview
      22 authorization.k8s.io/v1beta1 v1 SelfSubjectAccessReview SelfSubjectRulesReview
      22 certificates.k8s.io/v1beta1 v1 CertificateSigningRequest
      22 coordination.k8s.io/v1beta1 v1 Lease
      22 extensions/v1beta1 networking.k8s.io/v1 Ingress
      22 networking.k8s.io/v1beta1 v1 Ingress IngressClass
      22 rbac.authorization.k8s.io/v1beta1 v1 ClusterRole ClusterRoleBinding Role RoleBinding
      22 scheduling.k8s.io/v1beta1 v1 PriorityClass
      22 storage.k8s.io/v1beta1 v1 CSIDriver CSINode StorageClass VolumeAttachment
      25 batch/v1beta1 v1 CronJob
      25 discovery.k8s.io/v1beta1 v1 EndpointSlice
      25 events.k8s.io/v1beta1 v1 Event
      25 autoscaling/v2beta1 v2 HorizontalPodAutoscaler
      25 policy/v1beta1 v1 PodDisruptionBudget
      25 policy/v1beta1 - PodSecurityPolicy
      25 node.k8s.io/v1beta1 v1 RuntimeClass
      26 flowcontrol.apiserver.k8s.io/v1beta1 v1 FlowSchema PriorityLevelConfiguration
      26 autoscaling/v2beta2 v2 HorizontalPodAutoscaler
      27 storage.k8s.io/v1beta1 v1 CSIStorageCapacity
      29 flowcontrol.apiserver.k8s.io/v1beta2 v1 FlowSchema PriorityLevelConfiguration
      32 flowcontrol.apiserver.k8s.io/v1beta3 v1 FlowSchema PriorityLevelConfiguration
      """;

  /** The earliest removal first. */
  public static final List<Removal> ALL = TABLE.lines().flatMap(RemovedApis::parse).toList();

  private RemovedApis() {}

  public static Optional<Removal> of(Kind kind) {
    return ALL.stream().filter(removal -> removal.kind().equals(kind)).findFirst();
  }

  private static Stream<Removal> parse(String row) {
    List<String> words = List.of(row.split(" ", -1));
    String apiVersion = words.get(1);
    String next = words.get(2);
    String group = next.contains("/") ? "" : apiVersion.substring(0, apiVersion.indexOf('/') + 1);
    return words.stream()
        .skip(3)
        .map(
            kind ->
                new Removal(
                    new Kind(apiVersion, kind),
                    Integer.parseInt(words.getFirst()),
                    next.equals("-") ? "" : group + next));
  }
}
