package dev.slipway.components.engine;

import dev.slipway.core.finding.Finding;
import dev.slipway.core.json.Json;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.view.Cluster;
import dev.slipway.kube.object.KubeObject;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds node ports that another Service holds. Pure. */
final class PortChecks {
  private PortChecks() {}

  static Stream<Finding> of(Draft draft, Cluster cluster) {
    List<KubeObject> services =
        draft.rendered().objects().stream()
            .filter(object -> Ref.of(object).is(Kinds.SERVICE))
            .toList();
    Set<Long> wanted = services.stream().flatMap(PortChecks::nodePorts).collect(Collectors.toSet());
    return cluster.all(Kinds.SERVICE).stream()
        .filter(other -> services.stream().noneMatch(own -> own.key().equals(other.key())))
        .flatMap(
            other ->
                nodePorts(other)
                    .filter(wanted::contains)
                    .map(
                        port ->
                            Finding.error(
                                "node-port-taken",
                                draft.component().name(),
                                "%s wants the node port %s, which %s holds."
                                    .formatted(draft, port, Ref.of(other)),
                                "Choose another port, or remove that Service.")));
  }

  private static Stream<Long> nodePorts(KubeObject service) {
    return Json.items(service.spec().path("ports"))
        .map(port -> Json.number(port.path("nodePort")))
        .filter(port -> port > 0);
  }
}
