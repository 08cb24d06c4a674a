package dev.slipway.doctor.rules.admission;

import dev.slipway.core.json.Json;
import dev.slipway.core.text.Prose;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.graph.Cause;
import dev.slipway.doctor.view.Cluster;
import dev.slipway.doctor.view.Revisions;
import dev.slipway.doctor.view.Workload;
import dev.slipway.kube.object.Quantity;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** ResourceQuotas: what they make pods declare, and what they have room for. */
final class QuotaGate implements Gate {
  private static final String EXCEEDED = "exceeded quota: ";
  private static final Set<String> MUST_BE_DECLARED = Set.of("cpu", "memory");

  private record Users(Map<List<Object>, List<String>> byQuotaAndKey) {}

  private record Turnover(Map<String, Boolean> byNamespace) {}

  @Override
  public boolean spoke(Attempt attempt) {
    return attempt.says(EXCEEDED)
        || attempt.says("failed quota: ")
        || attempt.says("status unknown for quota");
  }

  @Override
  public Optional<Cause> objection(Cluster cluster, Attempt attempt) {
    List<Sizing> sizings = Sizing.of(cluster, attempt);
    boolean bestEffort =
        sizings.stream()
            .flatMap(it -> it.requests().keySet().stream())
            .noneMatch(MUST_BE_DECLARED::contains);
    List<Quota> quotas =
        cluster.in(Kinds.QUOTA, attempt.namespace()).stream()
            .map(Quota::new)
            .filter(
                quota ->
                    isNamed(attempt, quota)
                        || (attempt.things().equals("pods")
                            && quota.covers(attempt.podSpec(), bestEffort)))
            .toList();
    // Quota comes last, so after any other refusal it has not been asked.
    if (!spoke(attempt) && attempt.says(" is invalid: ")) {
      return Optional.empty();
    }
    return Stream.concat(
            quotas.stream()
                .filter(_ -> !attempt.says(EXCEEDED))
                .flatMap(quota -> undeclared(attempt, quota, sizings).stream()),
            quotas.stream().flatMap(quota -> exceeded(cluster, attempt, quota).stream()))
        .findFirst();
  }

  private static boolean isNamed(Attempt attempt, Quota quota) {
    return attempt.nameAfter(EXCEEDED).equals(quota.object().name());
  }

  private static Optional<Cause> undeclared(Attempt attempt, Quota quota, List<Sizing> sizings) {
    Set<String> keys = new TreeSet<>();
    Set<String> containers = new TreeSet<>();
    for (String key : quota.hard().keySet()) {
      for (Sizing sizing : sizings) {
        if (MUST_BE_DECLARED.contains(Quota.resource(key))
            && !sizing.side(Quota.side(key)).containsKey(Quota.resource(key))) {
          keys.add(key);
          containers.add(sizing.name());
        }
      }
    }
    if (keys.isEmpty() || attempt.podSpec().has("resources")) {
      return Optional.empty();
    }
    return Optional.of(
        attempt.cause(
            "quota-needs-resources",
            "%s covers %s, so every container must declare that. %s sets no %s for container %s, and no LimitRange gives a default, so its pods are refused."
                .formatted(
                    quota.ref(),
                    Prose.list(keys),
                    attempt.workload(),
                    Prose.list(
                        keys.stream()
                            .map(
                                key ->
                                    Quota.resource(key)
                                        + (Quota.side(key).equals("limits")
                                            ? " limit"
                                            : " request"))
                            .toList()),
                    Prose.list(containers)),
            "Set %s (%s), or add a LimitRange with defaults to the namespace."
                .formatted(
                    Prose.list(
                        keys.stream()
                            .map(key -> "resources." + Quota.side(key) + "." + Quota.resource(key))
                            .toList()),
                    attempt.edit())));
  }

  private static Optional<Cause> exceeded(Cluster cluster, Attempt attempt, Quota quota) {
    Map<String, BigDecimal> needed =
        isNamed(attempt, quota) ? requested(attempt) : needed(cluster, attempt, quota);
    List<String> shortfalls = new ArrayList<>();
    Map<String, String> enough = new TreeMap<>();
    quota
        .hard()
        .forEach(
            (key, hard) -> {
              BigDecimal more = needed.getOrDefault(key, BigDecimal.ZERO);
              BigDecimal total = quota.used(key).add(more);
              if (more.signum() > 0 && total.compareTo(hard) > 0) {
                List<String> users =
                    cluster
                        .derived(Users.class, _ -> new Users(new HashMap<>()))
                        .byQuotaAndKey()
                        .computeIfAbsent(List.of(quota.ref(), key), _ -> quota.users(cluster, key));
                shortfalls.add(
                    "%s is limited to %s, %s is used%s, and the next one needs %s"
                        .formatted(
                            key,
                            Quantity.format(hard),
                            Quantity.format(quota.used(key)),
                            users.isEmpty() ? "" : " by " + Prose.list(users),
                            Quantity.format(more)));
                enough.put(key, Quantity.format(total));
              }
            });
    if (shortfalls.isEmpty()) {
      return Optional.empty();
    }
    boolean surge = isSurge(cluster, attempt);
    Cause cause =
        attempt.blaming(
            quota.ref(),
            "quota-exceeded",
            "%s has no room for the %s of %s, which would exceed it: %s.%s"
                .formatted(
                    quota.ref(),
                    attempt.things(),
                    attempt.workload(),
                    String.join("; ", shortfalls),
                    surge
                        ? " The rolling update starts a surge pod before it stops an old one, so the rollout is stuck."
                        : ""),
            "%s, or raise the quota; one more fits after `kubectl patch %s -p %s`."
                .formatted(
                    surge
                        ? "Set maxSurge: 0 and maxUnavailable: 1 in its strategy ("
                            + attempt.edit()
                            + ")"
                        : "Ask for less, remove what is not needed",
                    quota.ref().arguments(),
                    Prose.shell(
                        Json.canonical(Json.tree(Map.of("spec", Map.of("hard", enough)))))));
    return Optional.of(
        isRoomComing(cluster, attempt) || (!surge && hasOldPods(cluster, attempt))
            ? cause.passing()
            : cause);
  }

  /** The refusal's numbers include what webhooks have added, such as sidecars. */
  private static Map<String, BigDecimal> requested(Attempt attempt) {
    Map<String, String> amounts = new TreeMap<>();
    Arrays.stream(attempt.after("requested: ").split(", used: ", 2)[0].split(",", -1))
        .map(pair -> pair.split("=", 2))
        .filter(pair -> pair.length == 2)
        .forEach(pair -> amounts.put(pair[0], pair[1]));
    return Quantity.amounts(amounts);
  }

  private static Map<String, BigDecimal> needed(Cluster cluster, Attempt attempt, Quota quota) {
    Map<String, BigDecimal> needed = new TreeMap<>();
    for (String key : quota.hard().keySet()) {
      needed.put(
          key,
          Quota.countsPods(key)
              ? BigDecimal.ONE
              : Sizing.total(cluster, attempt, Quota.side(key))
                  .getOrDefault(Quota.resource(key), BigDecimal.ZERO));
    }
    return needed;
  }

  /** A rollout that is under way frees their share. */
  private static boolean hasOldPods(Cluster cluster, Attempt attempt) {
    return cluster.pods().of(attempt.workload()).stream()
        .anyMatch(pod -> !pod.finished() && Revisions.isOld(cluster, pod.object()));
  }

  private static boolean isRoomComing(Cluster cluster, Attempt attempt) {
    return cluster
        .derived(Turnover.class, _ -> new Turnover(new HashMap<>()))
        .byNamespace()
        .computeIfAbsent(attempt.namespace(), namespace -> hasPodsThatEnd(cluster, namespace));
  }

  private static boolean hasPodsThatEnd(Cluster cluster, String namespace) {
    return cluster.pods().in(namespace).stream()
        .anyMatch(
            pod ->
                !pod.finished()
                    && (pod.object().terminating()
                        || cluster.owner(pod.object()).filter(it -> it.is(Kinds.JOB)).isPresent()));
  }

  private static boolean isSurge(Cluster cluster, Attempt attempt) {
    return attempt.workload().is(Kinds.DEPLOYMENT)
        && attempt.things().equals("pods")
        && cluster
            .get(attempt.workload())
            .map(Workload::new)
            .filter(it -> it.ready() >= it.wanted())
            .isPresent();
  }
}
