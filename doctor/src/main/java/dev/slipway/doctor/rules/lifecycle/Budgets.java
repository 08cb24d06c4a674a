package dev.slipway.doctor.rules.lifecycle;

import dev.slipway.core.json.Json;
import dev.slipway.core.text.Prose;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.graph.Cause;
import dev.slipway.doctor.graph.Notes;
import dev.slipway.doctor.graph.Rule;
import dev.slipway.doctor.graph.Symptom;
import dev.slipway.doctor.view.Cluster;
import dev.slipway.doctor.view.Pod;
import dev.slipway.doctor.view.Workload;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Selector;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** PodDisruptionBudgets that would keep a node from ever being drained. */
final class Budgets implements Rule {
  private static final Pattern PERCENT = Pattern.compile("\\d{1,3}%");

  /** Their default installs guard a single replica, which matters only once a node is drained. */
  private static final Pattern SHIPPED = Pattern.compile("istio\\.io/|knative");

  /** Their operators move the pods, or lift the budget, when a node is cordoned. */
  private static final Pattern DELIBERATE =
      Pattern.compile("cnpg|rook|strimzi|zalan|spilo|longhorn|kubevirt|k8s\\.elastic\\.co");

  private static final Set<String> UNSCALABLE = Set.of("Pod", "DaemonSet", "Job", "CronJob");
  private static final String HARM =
      "so every eviction is refused and a drain of the node never ends";

  @Override
  public void examine(Cluster cluster, Notes notes) {
    Map<Ref, List<Ref>> budgetsOfPod = new LinkedHashMap<>();
    for (KubeObject budget : cluster.all(Kinds.DISRUPTION_BUDGET)) {
      List<Pod> pods = guarded(cluster, budget);
      pods.forEach(
          pod ->
              budgetsOfPod.computeIfAbsent(pod.ref(), _ -> new ArrayList<>()).add(Ref.of(budget)));
      if (!pods.isEmpty()) {
        examine(cluster, notes, budget, pods);
      }
    }
    Set<List<Ref>> told = new HashSet<>();
    budgetsOfPod.forEach(
        (pod, budgets) -> {
          if (budgets.size() > 1 && told.add(budgets)) {
            notes.cause(
                Cause.of(
                        "budgets-overlap",
                        budgets.getLast(),
                        "%s select the same pods, those of %s. A pod with more than one PodDisruptionBudget cannot be evicted, %s."
                            .formatted(
                                Prose.list(budgets),
                                cluster.get(pod).map(cluster::topOwner).orElse(pod),
                                HARM),
                        "Keep one: narrow the selectors, or run `kubectl delete %s`."
                            .formatted(budgets.getLast().arguments()))
                    .warning()
                    .always());
          }
        });
  }

  /** A drain leaves a DaemonSet's pods alone. */
  private static List<Pod> guarded(Cluster cluster, KubeObject budget) {
    JsonNode selector = budget.spec().path("selector");
    return !selector.isObject()
        ? List.of()
        : cluster.pods().matching(budget.namespace(), Selector.of(selector)).stream()
            .filter(
                pod ->
                    !pod.finished()
                        && !pod.object().terminating()
                        && !cluster.topOwner(pod.object()).is(Kinds.DAEMON_SET))
            .toList();
  }

  private static void examine(Cluster cluster, Notes notes, KubeObject budget, List<Pod> pods) {
    Ref ref = Ref.of(budget);
    Map<Ref, Long> replicas = new TreeMap<>();
    pods.forEach(pod -> replicas.merge(cluster.topOwner(pod.object()), 1L, Long::sum));
    replicas.replaceAll(
        (owner, seen) ->
            UNSCALABLE.contains(owner.kind())
                ? seen
                : cluster.get(owner).map(it -> new Workload(it).wanted()).orElse(seen));
    List<String> cordoned =
        pods.stream()
            .map(Pod::node)
            .distinct()
            .filter(
                node ->
                    cluster
                        .get(Ref.of(Kinds.NODE, node))
                        .filter(it -> Json.isTrue(it.spec().path("unschedulable")))
                        .isPresent())
            .toList();
    boolean allows = Json.number(budget.status().path("disruptionsAllowed")) > 0;
    Optional<Cause> never =
        allows
            ? Optional.empty()
            : tooStrict(budget, replicas, cordoned).or(() -> uncountable(cluster, budget, pods));
    if (never.isPresent()) {
      boolean meant =
          DELIBERATE
              .matcher(budget.metadata().path("ownerReferences").toString() + budget.labels())
              .find();
      boolean shipped = cordoned.isEmpty() && SHIPPED.matcher(budget.labels().toString()).find();
      notes.cause((meant || shipped ? never.get().info() : never.get().warning()).always());
    } else if (!allows && pods.stream().anyMatch(pod -> !pod.ready())) {
      notes.symptom(
          Symptom.quiet(
              ref,
              "allows no eviction"
                  + (cordoned.isEmpty()
                      ? ""
                      : ", which holds up the drain of " + Prose.list(cordoned))));
      replicas.keySet().forEach(owner -> notes.link(ref, owner));
      notes.consequence(
          ref, "Until that is mended, %s allows no eviction, which blocks a drain.".formatted(ref));
    }
  }

  private static Optional<Cause> tooStrict(
      KubeObject budget, Map<Ref, Long> replicas, List<String> cordoned) {
    long expected =
        Math.max(
            Json.number(budget.status().path("expectedPods")),
            replicas.values().stream().mapToLong(Long::longValue).sum());
    boolean minimum = budget.spec().has("minAvailable");
    String field = minimum ? "minAvailable" : "maxUnavailable";
    JsonNode value = budget.spec().path(field);
    boolean percent = PERCENT.matcher(Json.text(value)).matches();
    long pods =
        percent
            ? Math.ceilDiv(Long.parseLong(Json.text(value).replace("%", "")) * expected, 100)
            : Json.number(value);
    if (value.isMissingNode() || expected == 0 || (minimum ? pods < expected : pods > 0)) {
      return Optional.empty();
    }
    Ref ref = Ref.of(budget);
    return Optional.of(
        Cause.of(
            "budget-blocks-drain",
            ref,
            "%s has %s %s%s while %s %s %s, %s.%s"
                .formatted(
                    ref,
                    field,
                    percent ? Json.text(value) : pods,
                    percent && minimum ? ", which rounds up to " + pods + "," : "",
                    Prose.list(replicas.keySet()),
                    replicas.size() == 1 ? "has" : "have",
                    expected == 1 ? "a single replica" : expected + " replicas",
                    HARM,
                    draining(cordoned)),
            "%s one pod to be down: `kubectl patch %s --type=merge -p '{\"spec\":{\"minAvailable\":null,\"maxUnavailable\":1}}'`."
                .formatted(
                    minimum && !percent
                        ? "Run at least " + (pods + 1) + " replicas, or allow"
                        : "Allow",
                    ref.arguments())));
  }

  private static String draining(List<String> cordoned) {
    return cordoned.isEmpty()
        ? ""
        : " Node %s is cordoned and still has such a pod.".formatted(Prose.list(cordoned));
  }

  /**
   * A share, or a number that may be down, is counted from the replicas of the pods' controller.
   */
  private static Optional<Cause> uncountable(Cluster cluster, KubeObject budget, List<Pod> pods) {
    boolean relative =
        budget.spec().has("maxUnavailable") || budget.spec().path("minAvailable").isString();
    boolean unowned = pods.stream().allMatch(pod -> cluster.owner(pod.object()).isEmpty());
    return pods.stream()
        .filter(
            pod ->
                relative
                    && (unowned
                        || cluster.owner(pod.object()).filter(it -> it.is(Kinds.JOB)).isPresent()))
        .findFirst()
        .map(
            pod ->
                Cause.of(
                    "budget-uncountable",
                    Ref.of(budget),
                    "%s uses maxUnavailable or a percentage, but selects %s, which has no controller with replicas to count from, %s."
                        .formatted(Ref.of(budget), pod.ref(), HARM),
                    "Give minAvailable as a whole number, or leave that pod out of the selector: `kubectl edit %s`."
                        .formatted(Ref.of(budget).arguments())));
  }
}
