package dev.slipway.doctor.rules.access;

import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.graph.Cause;
import dev.slipway.doctor.graph.Notes;
import dev.slipway.doctor.graph.Rule;
import dev.slipway.doctor.view.Cluster;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds requests that a log reports as forbidden and that today's RBAC still denies. */
final class Denials implements Rule {
  private static final Pattern FORBIDDEN =
      Pattern.compile("(?i)forbidden|\\b403\\b|\" cannot \\w+ resource");

  @Override
  public void examine(Cluster cluster, Notes notes) {
    List<Binding> bindings = Binding.allIn(cluster);
    Map<List<Object>, Optional<Cause>> known = new HashMap<>();
    for (Caller caller : Caller.in(cluster)) {
      List<String> lines = caller.complaints(FORBIDDEN);
      List<Attempt> attempts =
          lines.stream()
              .flatMap(line -> attempts(caller, line))
              .distinct()
              .filter(it -> isKnown(cluster, it))
              .toList();
      if (!attempts.isEmpty()) {
        known
            .computeIfAbsent(
                List.of(caller.workload(), caller.account(), attempts),
                _ -> cause(caller, bindings, attempts))
            .ifPresent(cause -> caller.blame(cause, lines.getFirst(), notes));
      }
    }
  }

  private static Stream<Attempt> attempts(Caller caller, String line) {
    if (line.contains("is forbidden") || line.contains(" cannot ")) {
      return Attempt.refusedIn(line, Binding.userOf(caller.account())).stream();
    }
    return Stream.concat(
            Stream.of(line).filter(it -> it.contains("kubernetes") || it.contains("/apis/")),
            caller.apiSettings())
        .flatMap(text -> Attempt.readsIn(text, caller.account().namespace()).stream());
  }

  private static boolean isKnown(Cluster cluster, Attempt attempt) {
    return cluster.knows(Kinds.CLUSTER_ROLE, "")
        && cluster.knows(Kinds.CLUSTER_ROLE_BINDING, "")
        && (attempt.namespace().isEmpty()
            || (cluster.knows(Kinds.ROLE, attempt.namespace())
                && cluster.knows(Kinds.ROLE_BINDING, attempt.namespace())));
  }

  private static Optional<Cause> cause(
      Caller caller, List<Binding> bindings, List<Attempt> attempts) {
    List<Binding> own = bindings.stream().filter(it -> it.appliesTo(caller.account())).toList();
    List<Attempt> denied =
        attempts.stream()
            .filter(attempt -> own.stream().noneMatch(it -> it.grants(attempt)))
            .toList();
    return denied.isEmpty()
        ? Optional.empty()
        : Optional.of(new Denial(caller, bindings, denied).cause());
  }
}
