package dev.slipway.doctor.rules.containers;

import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.graph.Cause;
import dev.slipway.doctor.graph.Notes;
import dev.slipway.doctor.graph.Rule;
import dev.slipway.doctor.view.Cluster;
import dev.slipway.doctor.view.Complaints;
import dev.slipway.doctor.view.Container;
import dev.slipway.doctor.view.LastWords;
import dev.slipway.doctor.view.Pod;
import dev.slipway.doctor.view.Setting;
import dev.slipway.doctor.view.Times;
import dev.slipway.kube.object.Resource;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Objects that a program asks the API server for, and cannot go on without. */
final class AwaitedObjects implements Rule {
  private static final Pattern WANTS =
      Pattern.compile(
          "(?i)\\bwait(?:ing)? (?:for|on|until)|not found|does not exist|not (?:yet )?(?:ready|complete)");
  private static final Pattern MENTION =
      Pattern.compile(
          "(?i)(?<![\\w-])(?<kind>job|secret|config ?map|deployment|statefulset|daemonset)s?(?:\\.(?:batch|apps))?"
              + "(?<joint>/|[ :=]{1,2}+\\\\?[\"']?)(?:(?<namespace>[a-z0-9-]++)/)?(?<name>[a-z0-9](?:[.-]?[a-z0-9]){0,252}+)");
  private static final List<Resource> KINDS =
      List.of(
          Kinds.JOB,
          Kinds.SECRET,
          Kinds.CONFIG_MAP,
          Kinds.DEPLOYMENT,
          Kinds.STATEFUL_SET,
          Kinds.DAEMON_SET);

  /** What it waits for may be applied a moment after it. */
  private static final Duration TIME_TO_APPEAR = Duration.ofSeconds(15);

  @Override
  public void examine(Cluster cluster, Notes notes) {
    for (Pod pod : Complaints.speakers(cluster)) {
      pod.containers().stream()
          .filter(it -> Complaints.suffers(cluster, it))
          .forEach(it -> examine(cluster, notes, it));
    }
  }

  private static void examine(Cluster cluster, Notes notes, Container container) {
    Ref pod = container.pod().ref();
    Ref owner = cluster.topOwner(container.pod().object());
    List<String> lines = Complaints.of(cluster, container, WANTS.asPredicate());
    // A wait such as `kubectl wait` says nothing.
    Stream<String> orders =
        container.init()
            ? Setting.of(cluster, container).stream()
                .filter(it -> it.name().isEmpty())
                .map(Setting::value)
            : Stream.empty();
    Stream.concat(lines.stream(), orders)
        .flatMap(text -> MENTION.matcher(text).results())
        .map(mention -> refOf(mention, container))
        .filter(awaited -> !awaited.equals(owner) && cluster.get(awaited).isPresent())
        .forEach(
            awaited -> {
              notes.link(pod, awaited);
              notes.consequence(
                  pod, "%s waits for %s in its %s.".formatted(owner, awaited, container));
            });
    // What it said before its last lines may have come since, or not have mattered.
    List<String> last =
        LastWords.tail(cluster.log(container)).reversed().stream()
            .limit(2)
            .filter(lines::contains)
            .toList();
    for (String line : last) {
      MENTION
          .matcher(line)
          .results()
          .filter(AwaitedObjects::isName)
          .map(mention -> refOf(mention, container))
          .filter(cluster::lacks)
          .findFirst()
          .ifPresent(
              missing ->
                  notes.cause(
                      missing(cluster, notes, container, missing).withEvidence(List.of(line))));
    }
  }

  private static Ref refOf(MatchResult mention, Container container) {
    String kind = mention.group("kind").replace(" ", "");
    return Ref.of(
        KINDS.stream()
            .filter(it -> it.kind().name().equalsIgnoreCase(kind))
            .findFirst()
            .orElseThrow(),
        Objects.requireNonNullElse(mention.group("namespace"), container.pod().namespace()),
        mention.group("name"));
  }

  /** Unlike the "to" of "waiting for job to complete", or the rest of a path. */
  private static boolean isName(MatchResult mention) {
    String joint = mention.group("joint");
    return joint.endsWith("\"")
        || joint.endsWith("'")
        || (joint.equals(" ") && mention.group("name").matches("[a-z]\\w*+-[\\w-]++"));
  }

  private static Cause missing(Cluster cluster, Notes notes, Container container, Ref missing) {
    Pod pod = container.pod();
    Ref owner = cluster.topOwner(pod.object());
    boolean data = missing.is(Kinds.SECRET) || missing.is(Kinds.CONFIG_MAP);
    notes.link(pod.ref(), missing);
    boolean mayCome =
        (data && Makers.link(cluster, notes, missing, pod.ref()))
            || cluster.since(Times.created(pod.object())).compareTo(TIME_TO_APPEAR) < 0;
    Cause cause =
        Cause.of(
                "awaited-object-missing",
                missing,
                "The %s of %s needs %s, which does not exist.%s"
                    .formatted(
                        container, owner, missing, data ? Namesakes.of(cluster).hint(missing) : ""),
                Suspect.edit(owner, "Create it, or correct the name"))
            .explains(pod.ref())
            .passing()
            .unlessFaultUpstream();
    return mayCome ? cause.info() : cause;
  }
}
