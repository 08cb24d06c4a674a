package dev.slipway.doctor.gather;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slipway.core.text.Prose;
import dev.slipway.doctor.evidence.Evidence;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.gather.secrets.Scrubber;
import dev.slipway.doctor.view.Pod;
import dev.slipway.kube.client.Call;
import dev.slipway.kube.client.Paths;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Reads the ends of containers' logs. */
final class LogReader {
  private static final int MOST_BYTES = 1 << 20;

  private record Result(LogChoice.Wanted wanted, String text, Optional<Miss> miss) {}

  private final Calls calls;
  private final Scrubber scrubber;

  LogReader(Calls calls, Scrubber scrubber) {
    this.calls = calls;
    this.scrubber = scrubber;
  }

  /** The evidence with these logs, and with a gap for each reason why some were not read. */
  Evidence addTo(Evidence evidence, List<LogChoice.Wanted> wanted) throws InterruptedException {
    List<Evidence.Log> logs = new ArrayList<>();
    Map<Miss.Reason, List<Result>> missed = new TreeMap<>();
    for (Result result : calls.each(wanted, this::read)) {
      result
          .miss()
          .ifPresentOrElse(
              miss -> missed.computeIfAbsent(miss.reason(), _ -> new ArrayList<>()).add(result),
              () -> logs.add(result.wanted().holding(result.text())));
    }
    // So a kubelet answers about a pod that is gone, and a container that it has removed.
    missed.remove(Miss.Reason.ABSENT);
    missed.remove(Miss.Reason.BAD_REQUEST);
    return evidence.withLogs(logs).withGaps(missed.values().stream().map(this::gap).toList());
  }

  private Result read(LogChoice.Wanted wanted) {
    String path =
        "%s/log?timestamps=true&tailLines=%s&limitBytes=%s&container=%s&previous=%s"
            .formatted(
                Paths.object(Kinds.POD, wanted.container().pod().object().key()),
                LogTail.LINES,
                MOST_BYTES,
                URLEncoder.encode(wanted.container().name(), UTF_8),
                wanted.previous());
    StringBuilder text = new StringBuilder();
    Optional<Miss> miss =
        calls.get(
            Call.get(path),
            in -> text.append(LogTail.of(new String(in.readNBytes(MOST_BYTES), UTF_8), scrubber)));
    return new Result(wanted, text.toString(), miss);
  }

  private Evidence.Gap gap(List<Result> results) {
    List<Pod> pods = results.stream().map(result -> result.wanted().container().pod()).toList();
    Miss miss = results.getFirst().miss().orElseThrow();
    String what =
        "the logs of " + Prose.count(pods.stream().map(Pod::ref).distinct().count(), "pod");
    if (miss.reason() == Miss.Reason.FORBIDDEN) {
      return new Evidence.Gap(
          what,
          miss.why(),
          "Run the doctor as a user who may get pods/log, to see why pods crash.");
    }
    Set<String> nodes = pods.stream().map(Pod::node).collect(Collectors.toCollection(TreeSet::new));
    return new Evidence.Gap(
        what + " on " + Prose.list(nodes),
        scrubber.scrub(miss.why()),
        "Try `kubectl logs %s`. Logs come through the API server from the node's kubelet."
            .formatted(pods.getFirst().ref().arguments()));
  }
}
