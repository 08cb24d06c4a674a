package dev.slipway.doctor.rules.containers;

import dev.slipway.core.json.Json;
import dev.slipway.core.text.Prose;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.graph.Cause;
import dev.slipway.doctor.view.Container;
import dev.slipway.kube.object.KubeObject;
import java.util.Arrays;
import java.util.Optional;
import java.util.regex.Pattern;

/** Containers that the kernel kills for want of memory. */
final class Kills {
  private static final int SIGKILL = 137;
  private static final Pattern CHILD_KILLED = Pattern.compile("\\bKilled\\b|signal: killed");
  private static final Pattern HEAP = Pattern.compile("-Xm[xs]\\d+\\w?|--max-old-space-size=\\d+");
  private static final Pattern EXHAUSTED =
      Pattern.compile("OutOfMemoryError: Java heap|JavaScript heap out of memory");

  private Kills() {}

  static Optional<Cause> examine(Suspect suspect) {
    return suspect.crash().flatMap(exit -> examine(suspect, exit));
  }

  private static Optional<Cause> examine(Suspect suspect, Container.Exit exit) {
    String limit = Json.text(suspect.spec().at("/resources/limits/memory"));
    if (exit.reason().equals("OOMKilled")
        || exit.message().contains("OOM-killed")
        || suspect.container().waitingMessage().contains("OOM-killed")) {
      Cause cause = limit.isEmpty() ? onNode(suspect) : overLimit(suspect, limit, "is OOM-killed");
      return Optional.of(
          suspect.container().restarts() > 1 || suspect.pod().finished() ? cause : cause.passing());
    }
    // The runtime misses a kill that hits a child, or that comes at once after the start.
    boolean unexplained =
        exit.code() == SIGKILL
            && exit.reason().equals("Error")
            && !suspect.pod().object().status().has("reason")
            && suspect.latest("Killing").isEmpty();
    if (!limit.isEmpty()
        && unexplained
        && (suspect.container().restarts() > 1
            || suspect.saying(CHILD_KILLED).findAny().isPresent())) {
      return Optional.of(
          overLimit(suspect, limit, "is killed (exit code 137), most likely by the OOM killer")
              .passing());
    }
    return suspect
        .saying(EXHAUSTED)
        .findFirst()
        .map(
            line ->
                suspect.logged(
                    "heap-exhausted",
                    line,
                    "runs out of heap memory." + heap(suspect),
                    suspect.edit("Raise the heap size, and resources.limits.memory with it")));
  }

  private static Cause overLimit(Suspect suspect, String limit, String fate) {
    return suspect.cause(
        "out-of-memory",
        "%s: it needs more than its memory limit (resources.limits.memory) of %s.%s%s"
            .formatted(fate, limit, heap(suspect), origin(suspect)),
        suspect.edit("Raise resources.limits.memory above " + limit + ", or make it use less"));
  }

  private static Cause onNode(Suspect suspect) {
    return suspect
        .cause(
            "node-out-of-memory",
            "is OOM-killed although it has no memory limit, so node %s ran out of memory."
                .formatted(suspect.pod().node()),
            suspect.edit("Set resources.requests.memory to what it really uses"))
        .lastResort();
  }

  private static String heap(Suspect suspect) {
    return HEAP.matcher(suspect.spec().toString())
        .results()
        .map(flag -> " Its heap is set by " + flag.group() + ".")
        .reduce((_, last) -> last)
        .orElse("");
  }

  /** A user who wrote no limit will look for it in vain. */
  private static String origin(Suspect suspect) {
    String note = suspect.pod().object().annotation("kubernetes.io/limit-ranger");
    boolean defaulted =
        Arrays.stream(note.split(";"))
            .anyMatch(
                part ->
                    part.contains("memory")
                        && part.contains(" limit for ")
                        && part.endsWith("container " + suspect.container().name()));
    return defaulted
        ? " That limit is the default of LimitRange %s."
            .formatted(
                Prose.list(
                    suspect.cluster().in(Kinds.LIMIT_RANGE, suspect.pod().namespace()).stream()
                        .map(KubeObject::name)
                        .toList()))
        : "";
  }
}
