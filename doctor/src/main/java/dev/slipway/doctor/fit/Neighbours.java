package dev.slipway.doctor.fit;

import dev.slipway.kube.object.KubeObject;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;

/** Required pod affinity and anti-affinity: the pod's own, and that of the pods already there. */
final class Neighbours implements Filter {
  private record Domain(String key, String value) {
    static Optional<Domain> of(KubeObject node, String key) {
      return node.metadata().path("labels").has(key)
          ? Optional.of(new Domain(key, node.label(key)))
          : Optional.empty();
    }
  }

  private final List<PodTerm> affinity;
  private final Set<Domain> accompanied = new HashSet<>();
  private final Map<Domain, Obstacle> barred = new HashMap<>();
  private final Set<String> barringKeys = new TreeSet<>();
  private final boolean firstOfItsGroup;

  Neighbours(KubeObject pod, Residents residents) {
    affinity = PodTerm.affinity(pod);
    // Only a pod that meets all terms at once is a companion.
    Predicate<KubeObject> companion =
        other -> affinity.stream().allMatch(term -> residents.selects(term, other));
    for (PodTerm term : affinity) {
      residents
          .matching(term)
          .filter(resident -> companion.test(resident.pod()))
          .forEach(
              resident ->
                  Domain.of(resident.node(), term.topologyKey()).ifPresent(accompanied::add));
    }
    firstOfItsGroup = accompanied.isEmpty() && companion.test(pod);
    for (PodTerm term : PodTerm.antiAffinity(pod)) {
      residents.matching(term).forEach(resident -> bar(term, resident, true));
    }
    residents
        .shunning(pod)
        .forEach(
            entry -> entry.getValue().forEach(resident -> bar(entry.getKey(), resident, false)));
  }

  private void bar(PodTerm term, Residents.Resident resident, boolean own) {
    barringKeys.add(term.topologyKey());
    Domain.of(resident.node(), term.topologyKey())
        .ifPresent(
            domain -> barred.putIfAbsent(domain, new Obstacle.Repelled(term, resident.pod(), own)));
  }

  @Override
  public List<Obstacle> at(KubeObject node) {
    List<Obstacle> found = new ArrayList<>();
    for (PodTerm term : affinity) {
      Optional<Domain> domain = Domain.of(node, term.topologyKey());
      if (domain.isEmpty()) {
        found.add(new Obstacle.NoDomain("podAffinity", term.topologyKey()));
      } else if (!firstOfItsGroup && !accompanied.contains(domain.get())) {
        found.add(new Obstacle.NoCompanion(term));
      }
    }
    barringKeys.forEach(key -> Domain.of(node, key).map(barred::get).ifPresent(found::add));
    return found;
  }
}
