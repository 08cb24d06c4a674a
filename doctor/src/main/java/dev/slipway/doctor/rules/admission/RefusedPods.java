package dev.slipway.doctor.rules.admission;

import dev.slipway.core.text.Prose;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.graph.Cause;
import dev.slipway.doctor.graph.Notes;
import dev.slipway.doctor.graph.Rule;
import dev.slipway.doctor.graph.Symptom;
import dev.slipway.doctor.view.Cluster;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Says why a controller cannot create its pods. */
final class RefusedPods implements Rule {
  /** In the order in which the API server asks. */
  private static final List<Gate> GATES =
      List.of(
          new NamespaceGate(),
          new ReferenceGate(),
          new LimitRangeGate(),
          new PodSecurityGate(),
          new PolicyGate(),
          new WebhookGate(),
          new QuotaGate());

  @Override
  public void examine(Cluster cluster, Notes notes) {
    for (Attempt attempt : Attempt.all(cluster)) {
      Ref maker = attempt.maker().ref();
      if (maker.is(Kinds.CRON_JOB)) {
        notes.symptom(Symptom.acute(maker, "cannot create its Job"));
      }
      if (Webhook.unansweredFor(cluster, attempt).isPresent()) {
        continue;
      }
      Optional<Cause> cause =
          GATES.stream()
              .sorted(Comparator.comparing(gate -> !gate.spoke(attempt)))
              .flatMap(gate -> gate.objection(cluster, attempt).stream())
              .findFirst();
      if (cause.isPresent()) {
        notes.cause(cause.get());
      } else if (!attempt.refusal().isEmpty()) {
        notes.cause(unconfirmed(cluster, attempt));
      }
    }
  }

  private static Cause unconfirmed(Cluster cluster, Attempt attempt) {
    String reason = Prose.quote(attempt.reason());
    if (GATES.stream().anyMatch(gate -> gate.spoke(attempt))) {
      return retryPending(cluster, attempt);
    }
    if (attempt.says(" is invalid: ")) {
      return attempt.cause(
          "template-invalid",
          "%s makes %s that are invalid, so the API server refuses them: %s."
              .formatted(attempt.workload(), attempt.things(), reason),
          "Correct that field in the template (%s).".formatted(attempt.edit()));
    }
    return attempt
        .cause(
            "creation-refused",
            "The API server refuses the %s of %s: %s."
                .formatted(attempt.things(), attempt.workload(), reason),
            "Remove what it objects to (%s).".formatted(attempt.edit()))
        .passing()
        .lastResort();
  }

  /** Controllers wait longer after each refusal, so harm outlasts its cause. */
  static Cause retryPending(Cluster cluster, Attempt attempt) {
    Duration ago = cluster.since(attempt.refused());
    Cause cause =
        attempt
            .cause(
                "creation-refused-earlier",
                "The %s of %s were last refused %s ago (%s), but what could be read of the cluster shows no such obstacle now. Its controller can take up to 17 minutes to try again."
                    .formatted(
                        attempt.things(),
                        attempt.workload(),
                        Prose.span(ago),
                        Prose.quote(attempt.reason())),
                "Wait, or prompt it with `kubectl annotate --overwrite %s retried=\"$(date)\"`."
                    .formatted(attempt.maker().ref().arguments()))
            .passing()
            .lastResort();
    return cause.warning();
  }
}
