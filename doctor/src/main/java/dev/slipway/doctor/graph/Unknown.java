package dev.slipway.doctor.graph;

import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.view.Cluster;

/** Words for a symptom that no rule explains. They say what was seen, and guess nothing. */
final class Unknown {
  private Unknown() {}

  static Cause cause(Cluster cluster, Symptom symptom) {
    Ref subject = symptom.subject();
    Ref owner = cluster.get(subject).map(cluster::topOwner).orElse(subject);
    String seen =
        subject + (owner.equals(subject) ? "" : " of " + owner) + " " + symptom.text() + ".";
    if (symptom.weight() == Symptom.Weight.EARLY) {
      return Cause.of(
              "still-starting",
              owner,
              seen + " It is too early to call that trouble.",
              "Look again in a minute.")
          .info()
          .passing();
    }
    Cause cause =
        Cause.of(
                "unknown-trouble",
                owner,
                seen + " The cause is not known.",
                nextStep(cluster, subject))
            .withEvidence(symptom.evidence())
            .passing();
    return symptom.weight() == Symptom.Weight.ACUTE ? cause : cause.warning();
  }

  /** Whether the cause is no more than this symptom in the words above. */
  static boolean tells(Cause cause, Symptom symptom) {
    String message = cause.finding().message();
    return message.startsWith(symptom.subject() + " ") && message.contains(symptom.text() + ".");
  }

  private static String nextStep(Cluster cluster, Ref subject) {
    if (cluster.get(subject).isEmpty()) {
      return "Start from the evidence above.";
    }
    return "Look closer with `kubectl describe %s`%s."
        .formatted(
            subject.arguments(),
            subject.is(Kinds.POD)
                ? " and `kubectl logs " + subject.arguments() + " --all-containers`"
                : "");
  }
}
