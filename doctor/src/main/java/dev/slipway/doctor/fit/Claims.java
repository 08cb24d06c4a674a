package dev.slipway.doctor.fit;

import dev.slipway.core.json.Json;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Selector;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** A pod's PersistentVolumeClaims, and where they let it run. */
public final class Claims {
  private static final List<String> TOPOLOGY =
      List.of("topology.kubernetes.io/zone", "topology.kubernetes.io/region");

  private Claims() {}

  /** With those made for its ephemeral volumes. */
  public static List<Ref> of(KubeObject pod) {
    return Json.items(pod.spec().path("volumes"))
        .map(
            volume ->
                volume.has("ephemeral")
                    ? pod.name() + "-" + Json.text(volume.path("name"))
                    : Json.text(volume.at("/persistentVolumeClaim/claimName")))
        .filter(name -> !name.isEmpty())
        .map(name -> Ref.of(Kinds.CLAIM, pod.namespace(), name))
        .toList();
  }

  static List<Filter> filters(
      KubeObject pod, Function<Ref, Optional<KubeObject>> objects, Residents residents) {
    List<Filter> filters = new ArrayList<>();
    for (KubeObject claim : of(pod).stream().flatMap(ref -> objects.apply(ref).stream()).toList()) {
      if (Json.strings(claim.spec().path("accessModes")).contains("ReadWriteOncePod")) {
        residents
            .using(Ref.of(claim))
            .ifPresent(
                holder -> filters.add(_ -> List.of(new Obstacle.ClaimInUse(claim.name(), holder))));
      }
      String volumeName = Json.text(claim.spec().path("volumeName"));
      if (volumeName.isEmpty()) {
        objects
            .apply(Ref.of(Kinds.STORAGE_CLASS, Json.text(claim.spec().path("storageClassName"))))
            .filter(
                it -> Json.text(it.json().path("volumeBindingMode")).equals("WaitForFirstConsumer"))
            .ifPresent(it -> filters.add(within(claim, it, allowedTopologies(it))));
      } else {
        objects
            .apply(Ref.of(Kinds.VOLUME, volumeName))
            .ifPresent(
                volume -> {
                  filters.add(within(claim, volume, NodeTerms.ofVolume(volume)));
                  Filter zone = within(claim, volume, zones(volume));
                  // A node without any such label is taken to be in a cluster of one zone.
                  filters.add(
                      node ->
                          TOPOLOGY.stream().allMatch(key -> node.label(key).isEmpty())
                              ? List.of()
                              : zone.at(node));
                });
      }
    }
    return filters;
  }

  private static Filter within(KubeObject claim, KubeObject source, NodeTerms where) {
    return node ->
        where.unmetBy(node).isEmpty()
            ? List.of()
            : List.of(new Obstacle.VolumeElsewhere(claim.name(), source, where));
  }

  private static NodeTerms zones(KubeObject volume) {
    return NodeTerms.ofLabels(
        Stream.of(
            new Selector(
                TOPOLOGY.stream()
                    .filter(key -> !volume.label(key).isEmpty())
                    .map(
                        key ->
                            new Selector.Requirement(
                                key, "In", List.of(volume.label(key).split("__", -1))))
                    .toList())));
  }

  private static NodeTerms allowedTopologies(KubeObject storageClass) {
    return NodeTerms.ofLabels(
        Json.items(storageClass.json().path("allowedTopologies"))
            .map(
                term ->
                    new Selector(
                        Json.items(term.path("matchLabelExpressions"))
                            .map(
                                it ->
                                    new Selector.Requirement(
                                        Json.text(it.path("key")),
                                        "In",
                                        Json.strings(it.path("values"))))
                            .toList())));
  }
}
