package dev.slipway.doctor.rules.symptoms;

import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.graph.Notes;
import dev.slipway.doctor.graph.Rule;
import dev.slipway.doctor.view.Cluster;
import dev.slipway.doctor.view.Pod;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Of many ailing replicas, only a few have their logs read. The others are taken to suffer from the
 * same, unless a cause of their own is found.
 */
public final class UnreadReplicas implements Rule {
  @Override
  public void examine(Cluster cluster, Notes notes) {
    Set<Ref> read =
        cluster.evidence().logs().stream()
            .map(log -> Ref.of(Kinds.POD, log.namespace(), log.pod()))
            .collect(Collectors.toSet());
    Map<Ref, Ref> samples = new HashMap<>();
    Map<Ref, Ref> unread = new HashMap<>();
    for (Pod pod : cluster.pods().ailing()) {
      Optional<Ref> owner = cluster.owner(pod.object());
      if (owner.isPresent() && read.contains(pod.ref())) {
        samples.putIfAbsent(owner.get(), pod.ref());
      } else if (owner.isPresent()
          && pod.containers().stream().anyMatch(it -> it.running() || it.lastExit().isPresent())) {
        unread.put(pod.ref(), owner.get());
      }
    }
    unread.forEach(
        (pod, owner) ->
            Optional.ofNullable(samples.get(owner)).ifPresent(sample -> notes.link(pod, sample)));
  }
}
