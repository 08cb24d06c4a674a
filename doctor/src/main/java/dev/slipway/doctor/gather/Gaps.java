package dev.slipway.doctor.gather;

import dev.slipway.core.text.Prose;
import dev.slipway.doctor.evidence.Evidence;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.kube.object.Resource;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Words the lists that failed, as one gap for each reason. */
final class Gaps {
  /** Trouble shows in these. Without any other kind, it is still noticed, if not explained. */
  private static final List<Resource> TELLING =
      List.of(
          Kinds.POD,
          Kinds.NODE,
          Kinds.DEPLOYMENT,
          Kinds.STATEFUL_SET,
          Kinds.DAEMON_SET,
          Kinds.REPLICA_SET,
          Kinds.JOB,
          Kinds.SERVICE);

  /** Lists that failed alike; where is "" or words such as " in shop". */
  private record Group(Miss.Reason reason, String where) {}

  private Gaps() {}

  /**
   * @param interest the namespaces that the user asked about; none for all
   */
  static List<Evidence.Gap> of(List<Lister.Result> results, Set<String> interest) {
    Map<Resource, Set<String>> read = new HashMap<>();
    Map<Resource, Set<String>> unread = new HashMap<>();
    for (Lister.Result result : results) {
      (result.miss().isEmpty() ? read : unread)
          .computeIfAbsent(result.order().kind(), _ -> new TreeSet<>())
          .add(result.order().namespace());
    }
    Map<Group, List<Lister.Result>> groups = new LinkedHashMap<>();
    for (Lister.Result result : results) {
      Resource kind = result.order().kind();
      if (result.miss().isPresent() && !result.missed(Miss.Reason.ABSENT)) {
        String where =
            where(read.getOrDefault(kind, Set.of()), unread.getOrDefault(kind, Set.of()));
        groups
            .computeIfAbsent(new Group(result.miss().get().reason(), where), _ -> new ArrayList<>())
            .add(result);
      }
    }
    return groups.entrySet().stream()
        .map(group -> gap(group.getValue(), group.getKey().where(), interest))
        .toList();
  }

  private static String where(Set<String> read, Set<String> unread) {
    if (!unread.contains("")) {
      return " in " + Prose.list(unread);
    }
    return read.isEmpty() ? "" : " outside " + Prose.list(read);
  }

  private static Evidence.Gap gap(List<Lister.Result> results, String where, Set<String> interest) {
    Miss miss = results.getFirst().miss().orElseThrow();
    List<String> kinds =
        results.stream()
            .map(result -> result.order().kind())
            .distinct()
            .sorted(Comparator.comparing(kind -> !TELLING.contains(kind)))
            .map(Resource::plural)
            .toList();
    return new Evidence.Gap(
        "the " + Prose.list(kinds) + where,
        miss.why(),
        fix(miss.reason(), kinds.getFirst()),
        results.stream().anyMatch(result -> blinds(result, interest)));
  }

  private static boolean blinds(Lister.Result result, Set<String> interest) {
    Lister.Order order = result.order();
    if (result.missed(Miss.Reason.FORBIDDEN)) {
      // With namespaces of interest, a forbidden list of all was tried again in each of them.
      return TELLING.contains(order.kind())
          && (interest.isEmpty() || interest.contains(order.namespace()));
    }
    return order.depth() == Lister.Depth.WHOLE
        && (!result.missed(Miss.Reason.LIMIT) || TELLING.contains(order.kind()));
  }

  private static String fix(Miss.Reason reason, String plural) {
    return switch (reason) {
      case FORBIDDEN ->
          "Causes there stay unseen. To see them, run the doctor as a user who may list them:"
              + " `kubectl auth can-i --list` shows what this one may.";
      case SILENT, BAD_REQUEST, FAILED, ABSENT ->
          "Try `kubectl get %s -A`, and look at the API server's and etcd's logs if that fails too."
              .formatted(Prose.shell(plural));
      case LIMIT -> "Look at the rest with `kubectl get %s -A`.".formatted(Prose.shell(plural));
    };
  }
}
