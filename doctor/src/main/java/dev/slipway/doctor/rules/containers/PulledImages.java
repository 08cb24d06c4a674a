package dev.slipway.doctor.rules.containers;

import dev.slipway.core.json.Json;
import dev.slipway.core.text.Spelling;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.view.Cluster;
import dev.slipway.doctor.view.Pod;
import dev.slipway.kube.object.ImageName;
import dev.slipway.kube.object.KubeObject;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import tools.jackson.databind.JsonNode;

/** The images that are known to exist, because a node holds them or a pod has run them. */
final class PulledImages {
  private record Source(String node, String registry) {}

  private final Set<Source> sources = new HashSet<>();
  private final Map<String, Map<String, Set<String>>> byRegistry = new HashMap<>();

  PulledImages(Cluster cluster) {
    for (KubeObject node : cluster.all(Kinds.NODE)) {
      for (JsonNode image : node.status().path("images")) {
        Json.strings(image.path("names")).forEach(name -> add(node.name(), name));
      }
    }
    for (Pod pod : cluster.pods().all()) {
      for (JsonNode status : pod.object().status().path("containerStatuses")) {
        String id = Json.text(status.path("imageID"));
        if (!id.isEmpty()) {
          add(pod.node(), Json.text(status.path("image")));
          add(pod.node(), id.replaceFirst("^[\\w-]+://", ""));
        }
      }
    }
  }

  /** An image that was imported from a file has no digest in its names, and proves no pull. */
  private void add(String node, String image) {
    ImageName name = ImageName.parse(image);
    if (image.contains("@")) {
      sources.add(new Source(node, name.registry()));
    } else if (!image.startsWith("sha256:")) {
      byRegistry
          .computeIfAbsent(name.registry(), _ -> new TreeMap<>())
          .computeIfAbsent(name.repository(), _ -> new TreeSet<>())
          .add(image);
    }
  }

  boolean hasPulledFrom(String node, String registry) {
    return sources.contains(new Source(node, registry));
  }

  /** The other tags of its repository, or else of the one that is spelt most like it. */
  List<String> like(ImageName wanted) {
    Map<String, Set<String>> repositories = byRegistry.getOrDefault(wanted.registry(), Map.of());
    return Spelling.nearest(wanted.repository(), List.copyOf(repositories.keySet())).stream()
        .flatMap(repository -> repositories.getOrDefault(repository, Set.of()).stream())
        .filter(image -> !ImageName.parse(image).equals(wanted))
        .toList();
  }
}
