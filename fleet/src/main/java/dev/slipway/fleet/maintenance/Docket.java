package dev.slipway.fleet.maintenance;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.json.Json;
import dev.slipway.fleet.api.cluster.Cluster;
import dev.slipway.fleet.api.work.Binding;
import dev.slipway.fleet.template.Ref;
import dev.slipway.kube.object.Condition;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import tools.jackson.core.JacksonException;

/**
 * What cannot be observed of a member's maintenance. It is on the Cluster from the write that
 * taints it until its replicas are back.
 *
 * @param since when it began, by the hub's clock; "" until the hub has taken it up
 * @param ownsTaint whether a run has set the taint that is there, rather than an operator
 * @param handedOver whether its replicas have left, so that its upgrade may have begun
 * @param ailing the workloads that were not healthy there before, which nobody waits for
 */
record Docket(
    int version, String since, boolean ownsTaint, boolean handedOver, List<String> ailing) {
  static final String ANNOTATION = "slipway.dev/maintenance";
  private static final int VERSION = 1;

  /** All of an object's annotations together may have 256 KiB. */
  private static final int MOST_AILING = 400;

  static Docket opened(List<String> ailing) {
    return new Docket(
        VERSION, "", false, false, ailing.stream().sorted().limit(MOST_AILING).toList());
  }

  /** One that is damaged still says that maintenance was begun. */
  static Optional<Docket> on(Cluster cluster) {
    String text = cluster.object().annotation(ANNOTATION);
    if (text.isEmpty()) {
      return Optional.empty();
    }
    Docket docket = parse(text).orElseGet(() -> opened(List.of()).tainting());
    if (docket.version > VERSION) {
      throw new Failure(
          Finding.error(
              "maintenance-too-new",
              cluster.name(),
              "A later Slipway has begun this member's maintenance.",
              "Finish it with that one."));
    }
    return Optional.of(docket);
  }

  private static Optional<Docket> parse(String text) {
    try {
      return text.startsWith("{")
          ? Optional.of(Json.read(Json.parse(text), Docket.class))
          : Optional.empty();
    } catch (JacksonException _) {
      return Optional.empty();
    }
  }

  Docket takenUpAt(String time) {
    return since.isEmpty() ? new Docket(VERSION, time, ownsTaint, handedOver, ailing) : this;
  }

  /** A member without the taint may have its replicas again, so its hand-over begins anew. */
  Docket tainting() {
    return new Docket(VERSION, since, true, false, ailing);
  }

  Docket handingOver() {
    return new Docket(VERSION, since, ownsTaint, true, ailing);
  }

  Docket lifted() {
    return new Docket(VERSION, since, false, false, ailing);
  }

  /** Whether the workload must be healthy on the member again, since it was before. */
  boolean vouchesFor(Binding binding) {
    Instant made =
        Condition.instant(Json.text(binding.object().metadata().path("creationTimestamp")))
            .orElse(Instant.EPOCH);
    return !ailing.contains(Ref.of(binding).toString())
        && Condition.instant(since).filter(made::isAfter).isEmpty();
  }
}
