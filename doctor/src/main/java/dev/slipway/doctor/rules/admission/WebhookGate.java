package dev.slipway.doctor.rules.admission;

import dev.slipway.core.text.Prose;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.graph.Cause;
import dev.slipway.doctor.view.Cluster;
import java.util.Optional;

/** Webhooks that answer, and say no. Those that do not answer are left to {@link Extensions}. */
final class WebhookGate implements Gate {
  private static final String DENIED = "admission webhook \"";

  @Override
  public boolean spoke(Attempt attempt) {
    return attempt.says(DENIED) || attempt.says(Webhook.FAILED);
  }

  @Override
  public Optional<Cause> objection(Cluster cluster, Attempt attempt) {
    String name = attempt.nameAfter(DENIED);
    if (name.isEmpty()) {
      return Optional.empty();
    }
    Optional<Ref> configuration =
        Webhook.all(cluster).stream()
            .filter(hook -> hook.name().equals(name))
            .map(Webhook::configuration)
            .findFirst();
    if (configuration.isEmpty()
        && cluster.knows(Kinds.VALIDATING_WEBHOOKS, "")
        && cluster.knows(Kinds.MUTATING_WEBHOOKS, "")) {
      return Optional.empty();
    }
    return Optional.of(
        attempt.cause(
            "webhook-denies",
            "Admission webhook %s%s denies the %s of %s: %s."
                .formatted(
                    name,
                    configuration.map(it -> " of " + it).orElse(""),
                    attempt.things(),
                    attempt.workload(),
                    Prose.quote(
                        attempt.says("denied the request: ")
                            ? attempt.after("denied the request: ")
                            : attempt.reason())),
            "Make the template comply (%s), or exempt it from the webhook's policy."
                .formatted(attempt.edit())));
  }
}
