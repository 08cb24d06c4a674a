package dev.slipway.fleet.doctor;

import dev.slipway.core.text.Prose;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.graph.Cause;
import dev.slipway.fleet.api.Marks;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** What a member's refusal of a copy means. The hub tries again, so its words are current. */
final class Refusals {
  /** In the texts, 1 is the template, 2 the member, and 3 the template's namespace. */
  private record Meaning(Pattern words, String code, String why, String fix) {
    Meaning(String words, String code, String why, String fix) {
      this(Pattern.compile(words), code, why, fix);
    }
  }

  private static final List<Meaning> MEANINGS =
      List.of(
          new Meaning(
              "no matches for kind|does not serve|could not find the requested resource",
              "copy-kind-missing",
              "the member does not serve its kind",
              "Install the CRD on %2$s, or propagate it there with a ClusterPropagationPolicy."),
          new Meaning(
              "namespaces \"[^\"]*\" not found|is being terminated",
              "copy-namespace-missing",
              "its namespace is missing there, or being deleted",
              "Create the namespace %3$s on %2$s, or take the label "
                  + Marks.SKIP_NAMESPACE
                  + " off it on the hub."),
          new Meaning(
              "exceeded quota|failed quota",
              "copy-over-quota",
              "a ResourceQuota there forbids it",
              "Raise that quota in the namespace %3$s on %2$s, or make %1$s fit it."),
          new Meaning(
              "immutable|may not change|updates to statefulset spec",
              "copy-immutable",
              "the template changes a field that is immutable on the existing copy",
              "Undo that change on the hub, or delete the copy on %2$s so that it is made anew."),
          new Meaning(
              "not managed by|already exist",
              "copy-conflict",
              "an object of that name is there already, and is not the hub's",
              "Delete it on %2$s, or adopt it with `conflictResolution: Overwrite` in the policy."),
          new Meaning(
              "OverridePolicy",
              "copy-override-failed",
              "an override cannot be applied to it",
              "Correct the rule that the message names."),
          new Meaning(
              "denied the request|denied request|is forbidden|is invalid",
              "copy-refused",
              "the member refuses it",
              "Change %1$s, or give it an OverridePolicy for %2$s, so that it meets that demand."));

  private Refusals() {}

  static Optional<Cause> explain(Ref template, String member, String message) {
    return MEANINGS.stream()
        .filter(meaning -> meaning.words().matcher(message).find())
        .findFirst()
        .map(
            meaning ->
                Cause.of(
                    meaning.code(),
                    template,
                    "%s is not applied on %s, since %s: %s."
                        .formatted(template, member, meaning.why(), Prose.quote(message)),
                    meaning.fix().formatted(template, member, template.namespace())));
  }
}
