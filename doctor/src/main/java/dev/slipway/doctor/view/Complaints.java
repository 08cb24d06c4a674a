package dev.slipway.doctor.view;

import dev.slipway.core.text.Prose;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** The lines of a container's log that tell of trouble which goes on today. */
public final class Complaints {
  private static final int TAIL_OF_AILING = 30;
  private static final int TAIL_OF_READY = 10;
  private static final int LONGEST_LINE = 2000;
  private static final Duration RECENT = Duration.ofMinutes(3);
  private static final Pattern SHRUG =
      Pattern.compile(
          "(?i)\\b(?:optional|ignor(?:ed|ing)|continuing|skipping|falling back|non-fatal|disabl(?:ed|ing)|debug)\\b");

  private Complaints() {}

  /** Whether the container is what keeps its pod from being well. */
  public static boolean suffers(Cluster cluster, Container container) {
    return container.crash(cluster.now()).isPresent()
        || (container.running() && !container.ready());
  }

  /** Pods that have not succeeded or begun to leave, and of which some output was read. */
  public static List<Pod> speakers(Cluster cluster) {
    return cluster.evidence().logs().stream()
        .map(log -> Ref.of(Kinds.POD, log.namespace(), log.pod()))
        .distinct()
        .flatMap(ref -> cluster.get(ref).stream())
        .map(Pod::new)
        .filter(pod -> !pod.phase().equals("Succeeded") && !pod.object().terminating())
        .toList();
  }

  /**
   * The lines of one topic, the latest first. A container that looks well must have written them
   * lately, and either more than once or as its last word.
   */
  public static List<String> of(Cluster cluster, Container container, Predicate<String> topic) {
    boolean suffers = suffers(cluster, container);
    if (!suffers && !container.running()) {
      return List.of();
    }
    List<String> tail =
        cluster.log(container).reversed().stream()
            .limit(suffers ? TAIL_OF_AILING : TAIL_OF_READY)
            .filter(line -> suffers || isRecent(cluster, line))
            .map(line -> line.text().substring(0, Math.min(line.text().length(), LONGEST_LINE)))
            .toList();
    List<String> lines = tail.stream().filter(topic.and(SHRUG.asPredicate().negate())).toList();
    boolean insists = lines.size() > 1 || (!lines.isEmpty() && lines.contains(tail.getFirst()));
    return suffers || insists ? lines.stream().distinct().toList() : List.of();
  }

  /** The text of a symptom for a pod that passes for ready. */
  public static String despiteReady(String line) {
    return "is ready, but keeps saying " + Prose.quote(line);
  }

  private static boolean isRecent(Cluster cluster, LogLine line) {
    return line.time().map(time -> cluster.since(time).compareTo(RECENT) < 0).orElse(true);
  }
}
