package dev.slipway.doctor.rules.containers;

import dev.slipway.core.json.Json;
import dev.slipway.core.text.Prose;
import dev.slipway.doctor.view.Cluster;
import dev.slipway.doctor.view.Container;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/**
 * A volume as one container sees it.
 *
 * @param path without a slash at its end
 */
record Mount(String path, JsonNode spec, JsonNode volume, List<Reference.Source> sources) {
  static List<Mount> of(Suspect suspect) {
    return of(suspect.container());
  }

  static List<Mount> of(Container container) {
    List<Mount> mounts = new ArrayList<>();
    for (JsonNode mount : container.spec().path("volumeMounts")) {
      for (JsonNode volume : container.pod().spec().path("volumes")) {
        if (volume.path("name").equals(mount.path("name"))) {
          mounts.add(
              new Mount(
                  Json.text(mount.path("mountPath")).replaceFirst("/$", ""),
                  mount,
                  volume,
                  Reference.Source.ofVolume(volume, container.pod().namespace())));
        }
      }
    }
    return mounts;
  }

  /** The innermost one that holds the file. */
  static Optional<Mount> holding(Suspect suspect, String file) {
    return holding(suspect.container(), file);
  }

  static Optional<Mount> holding(Container container, String file) {
    return of(container).stream()
        .filter(mount -> (file + "/").startsWith(mount.path + "/"))
        .max(Comparator.comparingInt(mount -> mount.path.length()));
  }

  String subPath() {
    return Json.text(spec.path("subPath"));
  }

  /** The names that its ConfigMaps and Secrets give to their files. */
  List<String> names(Cluster cluster) {
    return sources.stream()
        .flatMap(
            source ->
                source.spec().has("items")
                    ? Json.items(source.spec().path("items")).map(it -> Json.text(it.path("path")))
                    : Reference.keys(cluster, source.target()).orElse(List.of()).stream())
        .toList();
  }

  /** Where those files lie in the container. */
  List<String> files(Cluster cluster) {
    return subPath().isEmpty()
        ? names(cluster).stream().map(name -> path + "/" + name).toList()
        : names(cluster).stream().filter(subPath()::equals).map(_ -> path).toList();
  }

  /** Whether {@link #names} is all that the volume holds. */
  boolean isKnown(Cluster cluster) {
    return !sources.isEmpty()
        && sources.size() >= volume.at("/projected/sources").size()
        && sources.stream()
            .allMatch(it -> cluster.get(it.target()).isPresent() || cluster.lacks(it.target()));
  }

  @Override
  public String toString() {
    return "volume "
        + Json.text(volume.path("name"))
        + (sources.isEmpty()
            ? ""
            : " (" + Prose.list(sources.stream().map(Reference.Source::target).toList()) + ")");
  }
}
