package dev.slipway.doctor.rules.containers;

import dev.slipway.core.json.Json;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.graph.Cause;
import dev.slipway.doctor.view.Container;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** Volumes that a pod writes to, and that are full or not shared as its containers expect. */
final class Scratch {
  private static final Pattern FULL =
      Pattern.compile("(?i)no space left on device|ENOSPC|disk quota exceeded");

  private Scratch() {}

  static Optional<Cause> examine(Suspect suspect) {
    return suspect.saying(FULL).findFirst().flatMap(line -> full(suspect, line));
  }

  private static Optional<Cause> full(Suspect suspect, String line) {
    List<String> paths = FileAccess.paths(line).toList();
    List<Mount> candidates =
        paths.isEmpty()
            ? Mount.of(suspect).stream()
                .filter(it -> it.sources().isEmpty() && !it.volume().has("projected"))
                .toList()
            : paths.stream()
                .flatMap(path -> Mount.holding(suspect, path).stream())
                .limit(1)
                .toList();
    if (candidates.size() != 1) {
      return Optional.empty();
    }
    Mount mount = candidates.getFirst();
    String limit = Json.text(mount.volume().at("/emptyDir/sizeLimit"));
    // On disk, a sizeLimit evicts the pod and fails no write.
    if (!limit.isEmpty() && Json.text(mount.volume().at("/emptyDir/medium")).equals("Memory")) {
      return Optional.of(
          suspect.logged(
              "volume-full",
              line,
              "has filled %s at %s, an emptyDir in memory with a sizeLimit of %s."
                  .formatted(mount, mount.path(), limit),
              suspect.edit("Raise emptyDir.sizeLimit above " + limit)));
    }
    Ref claim =
        Ref.of(
            Kinds.CLAIM,
            suspect.pod().namespace(),
            Json.text(mount.volume().at("/persistentVolumeClaim/claimName")));
    return suspect
        .cluster()
        .get(claim)
        .map(
            it ->
                suspect.logged(
                    "volume-full",
                    line,
                    "has filled %s at %s, whose capacity is %s."
                        .formatted(
                            claim, mount.path(), Json.text(it.status().at("/capacity/storage"))),
                    "Free some space, or raise spec.resources.requests.storage: `kubectl edit %s`."
                        .formatted(claim.arguments())));
  }

  /**
   * The file would lie in a volume of another container, which this one does not have in that
   * place.
   */
  static Optional<Cause> unshared(Suspect suspect, String line, String path) {
    Optional<JsonNode> own = Mount.holding(suspect, path).map(Mount::volume);
    if (own.filter(volume -> !volume.has("emptyDir")).isPresent()) {
      return Optional.empty();
    }
    for (Container other : suspect.pod().containers()) {
      Optional<Mount> theirs =
          Mount.holding(other, path)
              .filter(it -> it.volume().has("emptyDir") && !own.equals(Optional.of(it.volume())));
      // Containers often have a /tmp each; only an init container must have meant to hand over.
      if (theirs.isPresent() && (other.init() || own.isEmpty())) {
        Mount mount = theirs.get();
        String here =
            Mount.of(suspect).stream()
                .filter(it -> it.volume().equals(mount.volume()))
                .findFirst()
                .map(it -> "mounts it at " + it.path())
                .orElse("has no volumeMount for it");
        return Optional.of(
            suspect
                .logged(
                    "volume-not-shared",
                    line,
                    "looks for %s. The %s mounts the emptyDir %s at %s, but this container %s."
                        .formatted(path, other, mount, mount.path(), here),
                    suspect.edit(
                        "Give %s the mountPath %s in both containers"
                            .formatted(mount, mount.path())))
                .lastResort());
      }
    }
    return Optional.empty();
  }
}
