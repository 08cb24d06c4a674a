package dev.slipway.doctor.rules.containers;

import dev.slipway.core.json.Json;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.graph.Notes;
import dev.slipway.doctor.graph.Symptom;
import dev.slipway.doctor.view.Cluster;
import dev.slipway.doctor.view.Jobs;
import dev.slipway.doctor.view.Times;
import dev.slipway.doctor.view.Workload;
import dev.slipway.kube.object.KubeObject;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * Finds the Job that should create a missing ConfigMap or Secret: one that is given its name as a
 * plain word.
 */
final class Makers {
  private Makers() {}

  /**
   * Links the missing object to its unfinished makers.
   *
   * @param sufferer a pod that needs it
   * @return whether one of them has only just begun, so that the object may yet come
   */
  static boolean link(Cluster cluster, Notes notes, Ref missing, Ref sufferer) {
    List<KubeObject> makers =
        cluster.in(Kinds.JOB, missing.namespace()).stream()
            .filter(job -> !Jobs.isSettled(cluster, job) && makes(new Workload(job), missing))
            .toList();
    for (KubeObject job : makers) {
      notes.link(missing, Ref.of(job));
      notes.consequence(
          sufferer,
          "So %s, which %s should create, does not exist, and %s waits for it."
              .formatted(
                  missing,
                  Ref.of(job),
                  cluster.get(sufferer).map(cluster::topOwner).orElse(sufferer)));
    }
    return makers.stream()
        .anyMatch(
            job ->
                !Jobs.hasFailed(job)
                    && cluster.since(Times.created(job)).compareTo(Symptom.PATIENCE) < 0);
  }

  private static boolean makes(Workload job, Ref missing) {
    JsonNode spec = job.podSpec();
    return Reference.in(spec, missing.namespace()).stream()
            .noneMatch(it -> it.target().equals(missing))
        && Json.items(spec.path("containers")).anyMatch(container -> orders(container, missing));
  }

  /** The kind must be mentioned too, since a Secret often has the name of a Service. */
  private static boolean orders(JsonNode container, Ref missing) {
    String text =
        Stream.of(
                Json.strings(container.path("command")).stream(),
                Json.strings(container.path("args")).stream(),
                Json.items(container.path("env"))
                    .map(it -> Json.text(it.path("name")) + "=" + Json.text(it.path("value"))))
            .flatMap(words -> words)
            .collect(Collectors.joining(" "))
            .toLowerCase(Locale.ROOT);
    return text.contains(missing.kind().toLowerCase(Locale.ROOT))
        && List.of(text.split("[^a-z0-9.-]+")).contains(missing.name());
  }
}
