package dev.slipway.doctor.rules.containers;

import dev.slipway.core.json.Json;
import dev.slipway.core.text.Prose;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.graph.Cause;
import dev.slipway.doctor.view.Complaints;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Variables from a Secret whose value ends in the newline that {@code echo | base64} leaves. */
final class LineBreaks {
  /** All that the evidence keeps of such a value: a newline, in base64. */
  private static final String NEWLINE = "Cg==";

  private static final Pattern REFUSED_LOGIN =
      Pattern.compile(
          "(?i)authentication failed|access denied|unauthorized|wrongpass|invalid (?:password|credentials|header)");
  private static final Pattern BAD_VALUE =
      Pattern.compile("(?i)bad (?:address|port|number)|no such host|resolve|invalid|pars(?:e|ing)");

  private LineBreaks() {}

  static Optional<Cause> examine(Suspect suspect) {
    List<String> lines =
        Complaints.of(
            suspect.cluster(),
            suspect.container(),
            REFUSED_LOGIN.asPredicate().or(BAD_VALUE.asPredicate()));
    if (lines.isEmpty()) {
      return Optional.empty();
    }
    return variables(suspect)
        .filter(
            it ->
                it.target().is(Kinds.SECRET)
                    && suspect
                        .cluster()
                        .get(it.target())
                        .filter(
                            secret ->
                                Json.text(secret.json().path("data").path(it.key()))
                                    .equals(NEWLINE))
                        .isPresent())
        .findFirst()
        .map(
            it ->
                Cause.of(
                        "secret-ends-in-newline",
                        it.target(),
                        "The value of key %s of %s ends in a newline, as `echo | base64` leaves it. %s gets it with that newline in %s, and says %s."
                            .formatted(
                                it.key(),
                                it.target(),
                                suspect.owner(),
                                it.place(),
                                Prose.quote(lines.getFirst())),
                        "Encode the value with `printf %%s VALUE | base64`, put it in with `kubectl edit %s`, and restart the pods."
                            .formatted(it.target().arguments()))
                    .about(it.key())
                    .passing())
        .map(cause -> REFUSED_LOGIN.matcher(lines.getFirst()).find() ? cause : cause.lastResort());
  }

  private static Stream<Reference> variables(Suspect suspect) {
    String namespace = suspect.pod().namespace();
    return Stream.concat(
        Json.items(suspect.spec().path("env"))
            .flatMap(it -> Reference.ofVariable(it, namespace).stream()),
        Json.items(suspect.spec().path("envFrom"))
            .flatMap(it -> Reference.Source.ofEnvFrom(it, namespace).stream())
            .flatMap(
                source ->
                    Reference.keys(suspect.cluster(), source.target()).orElse(List.of()).stream()
                        .map(key -> new Reference(source.target(), key, "envFrom", false))));
  }
}
