package dev.slipway.doctor.gather;

import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.view.Cluster;
import dev.slipway.kube.client.Discovery;
import dev.slipway.kube.object.Resource;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Chooses, among the kinds that a server has, those to read. */
final class Served {
  private static final Resource ENDPOINTS = Resource.namespaced("v1", "Endpoints", "endpoints");

  private final Discovery.Catalog catalog;

  /** By the name that evidence gives a kind, which is the same for all its versions. */
  private final Map<String, Resource> preferred = new LinkedHashMap<>();

  Served(Discovery.Catalog catalog) {
    this.catalog = catalog;
    catalog.resources().stream()
        .filter(resource -> !resource.kind().name().isEmpty())
        .forEach(resource -> preferred.putIfAbsent(Ref.kindOf(resource.kind()), resource));
  }

  /** By API version, its kinds and their plurals. */
  Map<String, Map<String, String>> table() {
    Map<String, Map<String, String>> table = new TreeMap<>();
    for (Resource resource : catalog.resources()) {
      table
          .computeIfAbsent(resource.kind().apiVersion(), _ -> new TreeMap<>())
          .put(resource.kind().name(), resource.plural());
    }
    return table;
  }

  List<String> unanswered() {
    return List.copyOf(catalog.unknown());
  }

  /** Each in the given version if the server has that, and else in the one that it prefers. */
  List<Resource> among(List<Resource> wanted) {
    Stream<Resource> standIns =
        preferred.containsKey(Ref.kindOf(Kinds.ENDPOINT_SLICE.kind()))
            ? Stream.empty()
            : Stream.of(ENDPOINTS);
    return Stream.concat(wanted.stream(), standIns)
        .flatMap(
            kind ->
                catalog.resources().contains(kind)
                    ? Stream.of(kind)
                    : Stream.ofNullable(preferred.get(Ref.kindOf(kind.kind()))))
        .distinct()
        .toList();
  }

  /** The kinds that the cluster's CustomResourceDefinitions add. */
  List<Resource> custom(Cluster cluster) {
    return preferred.values().stream()
        .filter(
            kind ->
                cluster
                    .get(Ref.of(Kinds.CRD, kind.plural() + "." + kind.kind().group()))
                    .isPresent())
        .toList();
  }

  /** The kinds that a namespace can hold. Metrics look like objects, but hold nothing up. */
  List<Resource> namespaced() {
    return preferred.values().stream()
        .filter(kind -> kind.namespaced() && !kind.kind().group().endsWith("metrics.k8s.io"))
        .filter(kind -> !Set.of("bindings", "localsubjectaccessreviews").contains(kind.plural()))
        .toList();
  }
}
