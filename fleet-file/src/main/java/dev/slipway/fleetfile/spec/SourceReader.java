package dev.slipway.fleetfile.spec;

import dev.slipway.core.yaml.Field;
import java.nio.file.Path;
import java.util.Optional;

/** Reads the keys by which a member, or the hub's host, names its cluster. */
final class SourceReader {
  private SourceReader() {}

  /** Empty if it has none of them. */
  static Optional<Source> read(Field field, String spareName) {
    Optional<Path> file = Values.path(field.get("file"));
    String cluster = field.get("cluster").text();
    Optional<Source.Existing> existing = existing(field);
    if (file.isEmpty() && cluster.isEmpty()) {
      return existing.map(Source.class::cast);
    }
    if (existing.isPresent()) {
      reportTwo(field);
    }
    return Optional.of(
        new Source.InFolder(
            file, cluster, spareName, field.get(file.isPresent() ? "file" : "cluster").position()));
  }

  static Optional<Source.Existing> existing(Field field) {
    Optional<Path> kubeconfig = Values.path(field.get("kubeconfig"));
    String context = field.get("context").text();
    return kubeconfig.isEmpty() && context.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new Source.Existing(
                kubeconfig,
                context,
                field.get(kubeconfig.isPresent() ? "kubeconfig" : "context").position()));
  }

  static void reportTwo(Field field) {
    field.error(
        "source-ambiguous",
        field.path() + " names its cluster in more than one way.",
        "Keep `file` and `cluster` for one that Slipway builds, `kubeconfig` and `context` for one that exists, or `simulated`.");
  }
}
