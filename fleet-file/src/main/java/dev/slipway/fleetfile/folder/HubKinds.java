package dev.slipway.fleetfile.folder;

import dev.slipway.core.yaml.Field;
import dev.slipway.core.yaml.Words;
import dev.slipway.fleet.api.FleetResources;
import dev.slipway.fleet.rehearsal.Served;
import dev.slipway.kube.object.Kind;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.RemovedApis;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** The kinds that every hub serves and people write, with those that a folder defines. */
final class HubKinds {
  /** An API version, its namespaced kinds, and after the bar its others. */
  private static final String BUILT_IN =
      """
      v1 ConfigMap Endpoints LimitRange PersistentVolumeClaim Pod PodTemplate ReplicationController ResourceQuota Secret Service ServiceAccount | Namespace PersistentVolume
      apps/v1 DaemonSet Deployment ReplicaSet StatefulSet |
      batch/v1 CronJob Job |
      autoscaling/v2 HorizontalPodAutoscaler |
      autoscaling/v1 HorizontalPodAutoscaler |
      policy/v1 PodDisruptionBudget |
      admissionregistration.k8s.io/v1 | MutatingWebhookConfiguration ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding ValidatingWebhookConfiguration
      apiextensions.k8s.io/v1 | CustomResourceDefinition
      apiregistration.k8s.io/v1 | APIService
      discovery.k8s.io/v1 EndpointSlice |
      flowcontrol.apiserver.k8s.io/v1 | FlowSchema PriorityLevelConfiguration
      networking.k8s.io/v1 Ingress NetworkPolicy | IngressClass
      node.k8s.io/v1 | RuntimeClass
      rbac.authorization.k8s.io/v1 Role RoleBinding | ClusterRole ClusterRoleBinding
      resource.k8s.io/v1 ResourceClaim ResourceClaimTemplate | DeviceClass
      scheduling.k8s.io/v1 | PriorityClass
      storage.k8s.io/v1 | CSIDriver StorageClass VolumeAttributesClass
      """;

  private final Map<Kind, Boolean> namespaced = new LinkedHashMap<>();

  HubKinds(List<KubeObject> folder) {
    for (String row : BUILT_IN.lines().toList()) {
      List<String> words = List.of(row.split(" ", -1));
      int bar = words.indexOf("|");
      for (int i = 1; i < words.size(); i++) {
        if (i != bar) {
          namespaced.put(new Kind(words.getFirst(), words.get(i)), i < bar);
        }
      }
    }
    Stream.of(
            FleetResources.STORED.stream()
                .filter(
                    it ->
                        !it.equals(FleetResources.MEMBERS)
                            && !it.equals(FleetResources.SEARCH_SCOPES)),
            Stream.of(
                FleetResources.REGISTRIES,
                FleetResources.SERVICE_EXPORTS,
                FleetResources.SERVICE_IMPORTS),
            folder.stream().flatMap(object -> Served.by(object).stream()))
        .flatMap(Function.identity())
        .forEach(resource -> namespaced.put(resource.kind(), resource.namespaced()));
  }

  /** Empty for a kind that only a hub can know. */
  Optional<Boolean> isNamespaced(Kind kind) {
    return Optional.ofNullable(namespaced.get(kind));
  }

  /** Reports a kind that no hub can serve. Returns whether one may. */
  boolean check(Kind kind, Field root) {
    if (namespaced.containsKey(kind)) {
      return true;
    }
    if (kind.equals(FleetResources.CLUSTERS.kind())) {
      root.child("kind")
          .error(
              "member-outside-fleet",
              "A Cluster is made by joining, and is not applied.",
              "Put the member, with its labels, in the Fleet's spec.members.");
      return false;
    }
    Optional<Kind> meant = meant(kind);
    boolean hubs = kind.group().endsWith(".karmada.io") || kind.group().equals("fleet.slipway.dev");
    Optional<RemovedApis.Removal> removal = RemovedApis.of(kind);
    if (meant.isEmpty() && removal.isEmpty() && !hubs) {
      return true;
    }
    boolean version = meant.filter(it -> it.name().equals(kind.name())).isPresent();
    root.child(version ? "apiVersion" : "kind")
        .error(
            "unknown-kind",
            "No hub serves %s %s."
                    .formatted(Words.shown(kind.apiVersion()), Words.shown(kind.name()))
                + removal.map(it -> " Kubernetes " + it.release() + " removed it.").orElse(""),
            meant
                .map(it -> "Did you mean %s of %s?".formatted(it.name(), it.apiVersion()))
                .orElse("Correct or remove it; docs/api.md lists the hub's own kinds."));
    return false;
  }

  /**
   * Other programs' kinds share names with ours, so only a group that is or resembles ours counts.
   */
  private Optional<Kind> meant(Kind kind) {
    List<Kind> near =
        namespaced.keySet().stream()
            .filter(known -> !kind.group().contains(".") || isKin(kind.group(), known.group()))
            .toList();
    return Words.nearest(kind.name(), near.stream().map(Kind::name).toList())
        .flatMap(name -> near.stream().filter(it -> it.name().equals(name)).findFirst());
  }

  private static boolean isKin(String group, String known) {
    return group.equals(known)
        || (known.endsWith(".karmada.io")
            && (group.contains("karmada") || Words.nearest(group, List.of(known)).isPresent()));
  }
}
