package dev.slipway.fleet.bind;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.core.yaml.Yaml;
import dev.slipway.fleet.api.FleetResources;
import dev.slipway.fleet.api.cluster.Cluster;
import dev.slipway.fleet.api.failure.FleetSettings;
import dev.slipway.fleet.api.policy.Failover;
import dev.slipway.fleet.api.policy.PropagationPolicy;
import dev.slipway.fleet.api.work.Binding;
import dev.slipway.fleet.api.work.EvictionTask;
import dev.slipway.fleet.api.work.Target;
import dev.slipway.fleet.binding.Board;
import dev.slipway.fleet.binding.Delivery;
import dev.slipway.fleet.binding.Reach;
import dev.slipway.fleet.binding.Workload;
import dev.slipway.fleet.failover.Outlook;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.KubeObject;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

/** The binder's decisions, over any run of edits, with no server. */
class DraftTest {
  private static final List<String> NAMES = List.of("a", "b", "c", "d");
  private static final Instant NOW = Instant.parse("2026-12-25T10:00:00Z");
  private static final Map<String, Cluster> FLEET =
      NAMES.stream().collect(Collectors.toMap(name -> name, DraftTest::cluster));

  /** The cluster "absent" is not in the fleet, so some edits fit nothing. */
  record Edit(Set<String> clusters, boolean divided, int replicas) {}

  @Provide
  Arbitrary<List<Edit>> edits() {
    return Combinators.combine(
            Arbitraries.of("a", "b", "c", "d", "absent").set().ofMinSize(1).ofMaxSize(3),
            Arbitraries.of(true, false),
            Arbitraries.integers().between(0, 7))
        .as(Edit::new)
        .list()
        .ofMinSize(1)
        .ofMaxSize(6);
  }

  @Property(seed = "1", tries = 200)
  void noClusterIsEverForgottenAndASecondLookChangesNothing(@ForAll("edits") List<Edit> edits) {
    Optional<Binding> binding = Optional.empty();
    Set<String> everSent = new TreeSet<>();
    for (Edit edit : edits) {
      Binding stored = store(edit, binding, NOW);
      everSent.addAll(Reach.wanted(stored.spec()));

      assertThat(Reach.involved(stored.spec())).isEqualTo(everSent);
      assertThat(Reach.wanted(stored.spec()).isEmpty()).isEqualTo(everSent.isEmpty());
      assertThat(stored.spec().gracefulEvictionTasks())
          .noneMatch(task -> Reach.wanted(stored.spec()).contains(task.fromCluster()));
      assertThat(draft(edit, Optional.of(stored), NOW.plusSeconds(60)).isStoredAs(stored)).isTrue();
      binding = Optional.of(stored);
    }
  }

  @Test
  void droppingAClusterWaitsOnlyForThoseThatGainByIt() {
    Binding before = store(new Edit(Set.of("a", "b"), false, 2), Optional.empty(), NOW);

    assertThat(
            purgeModes(
                store(new Edit(Set.of("b"), false, 2), Optional.of(before), NOW)
                    .spec()
                    .gracefulEvictionTasks()))
        .containsExactly(Failover.PurgeMode.DIRECTLY);
    assertThat(
            purgeModes(
                store(new Edit(Set.of("b", "c"), false, 2), Optional.of(before), NOW)
                    .spec()
                    .gracefulEvictionTasks()))
        .containsExactly(Failover.PurgeMode.GRACEFULLY);
  }

  @Test
  void aHealthyCopyOutlivesAnUnhealthyReplacementForTheGracePeriodAndAFailedOneForEver() {
    Binding moving =
        store(
            new Edit(Set.of("b"), false, 1),
            Optional.of(store(new Edit(Set.of("a"), false, 1), Optional.empty(), NOW)),
            NOW);
    KubeObject healthy =
        object(
            "{apiVersion: apps/v1, kind: Deployment, spec: {replicas: 1}, status: {replicas: 1, updatedReplicas: 1, readyReplicas: 1, availableReplicas: 1}}");
    KubeObject unhealthy = object("{apiVersion: apps/v1, kind: Deployment, spec: {replicas: 1}}");
    BiFunction<Delivery, Duration, List<Failover.PurgeMode>> after =
        (replacement, elapsed) ->
            purgeModes(
                released(
                    new Board.Entry(
                        1,
                        new Workload(moving, null, List.of(), FLEET, null, ""),
                        Map.of("a", Delivery.waiting("", healthy), "b", replacement)),
                    FLEET,
                    NOW.plus(elapsed)));

    assertThat(after.apply(Delivery.applied(healthy), Duration.ZERO))
        .containsExactly(Failover.PurgeMode.DIRECTLY);
    assertThat(after.apply(Delivery.applied(unhealthy), Release.GRACE.minusSeconds(1)))
        .containsExactly(Failover.PurgeMode.GRACEFULLY);
    assertThat(after.apply(Delivery.applied(unhealthy), Release.GRACE))
        .containsExactly(Failover.PurgeMode.DIRECTLY);
    assertThat(after.apply(Delivery.failed("refused", null), Duration.ofDays(9)))
        .containsExactly(Failover.PurgeMode.GRACEFULLY);
  }

  @Test
  void aCopyThatWasNeverMadeWaitsForNoHealthButOneNotYetLookedAtDoes() {
    Binding moving =
        store(
            new Edit(Set.of("b"), false, 1),
            Optional.of(store(new Edit(Set.of("a"), false, 1), Optional.empty(), NOW)),
            NOW);
    Delivery unhealthy =
        Delivery.applied(object("{apiVersion: apps/v1, kind: Deployment, spec: {replicas: 1}}"));
    Function<String, List<Failover.PurgeMode>> ifOldSays =
        words ->
            purgeModes(
                released(
                    new Board.Entry(
                        1,
                        new Workload(moving, null, List.of(), FLEET, null, ""),
                        Map.of("a", Delivery.waiting(words, null), "b", unhealthy)),
                    FLEET,
                    NOW));

    assertThat(ifOldSays.apply(Delivery.KEPT)).containsExactly(Failover.PurgeMode.DIRECTLY);
    assertThat(ifOldSays.apply("The cluster is not Ready."))
        .containsExactly(Failover.PurgeMode.GRACEFULLY);
  }

  @Test
  void theLastCopyStaysWhenItsReplacementsClusterLeavesTheFleet() {
    Edit move = new Edit(Set.of("b"), false, 1);
    Binding moving =
        store(
            move, Optional.of(store(new Edit(Set.of("a"), false, 1), Optional.empty(), NOW)), NOW);
    Map<String, Cluster> rest = Map.of("a", cluster("a"));
    Binding stranded =
        Binding.of(
            new KubeObject(
                draft(move, Optional.of(moving), rest, Set.of("b"), NOW)
                    .over(moving.object().copy())));
    Board.Entry entry =
        new Board.Entry(
            1,
            new Workload(stranded, null, List.of(), rest, null, ""),
            Map.of("a", Delivery.waiting("", null)));

    assertThat(stranded.spec().clusters()).isEmpty();
    assertThat(purgeModes(released(entry, rest, NOW.plus(Duration.ofDays(9)))))
        .containsExactly(Failover.PurgeMode.GRACEFULLY);
  }

  @Test
  void aMoveThatIsRedirectedWaitsForTheClusterThatNowGains() {
    Optional<Binding> binding = Optional.empty();
    for (Set<String> clusters : List.of(Set.of("a", "b"), Set.of("b", "c"), Set.of("b"))) {
      binding = Optional.of(store(new Edit(clusters, true, 4), binding, NOW));
    }
    assertThat(binding.orElseThrow().spec().gracefulEvictionTasks())
        .hasSize(2)
        .allSatisfy(task -> assertThat(task.clustersBeforeFailover()).doesNotContain("b"));
  }

  @Test
  void aMoveThatSomeoneElseWroteIntoTheBindingCreatesFirstToo() {
    Edit onB = new Edit(Set.of("b"), false, 1);
    Draft draft =
        draft(onB, Optional.of(store(onB, Optional.empty(), NOW)), FLEET, Set.of("a"), NOW);
    assertThat(purgeModes(draft.spec().gracefulEvictionTasks()))
        .containsExactly(Failover.PurgeMode.GRACEFULLY);
  }

  @Test
  void aBindingThatWasCutLooseIsNotTiedToTheSameTemplateAgain() {
    Edit edit = new Edit(Set.of("a"), false, 1);
    ObjectNode loose = store(edit, Optional.empty(), NOW).object().copy();
    loose.withObjectProperty("metadata").remove("ownerReferences");
    assertThat(
            Draft.isOwned(
                store(edit, Optional.of(Binding.of(new KubeObject(loose))), NOW).object()))
        .isFalse();

    loose.withObject("/spec/resource").put("uid", "an-earlier-template");
    assertThat(
            Draft.isOwned(
                store(edit, Optional.of(Binding.of(new KubeObject(loose))), NOW).object()))
        .isTrue();
  }

  @Test
  void aFinishedJobIsNotSentToRunAgain() {
    Binding ran = store(new Edit(Set.of("a"), true, 1), Optional.empty(), NOW);
    KubeObject job =
        object(
            "{apiVersion: batch/v1, kind: Job, metadata: {name: pi, uid: u}, status: {conditions: [{type: Complete, status: 'True'}]}}");
    PropagationPolicy anywhere =
        PropagationPolicy.of(object("{metadata: {name: p, uid: p}, spec: {}}"));
    Cluster other =
        Cluster.of(
            object(
                "{metadata: {name: b}, status: {apiEnablements: [{groupVersion: batch/v1, resources: [{kind: Job}]}]}}"));
    Function<KubeObject, List<Target>> onceItsClusterLeft =
        template ->
            Draft.of(
                    new Situation(
                        template,
                        Optional.of(anywhere),
                        Optional.of(ran),
                        List.of(),
                        Map.of("b", other),
                        Set.of(),
                        Optional.empty(),
                        Outlook.of(FleetSettings.DEFAULTS, List.of(), NOW)))
                .orElseThrow()
                .spec()
                .clusters();

    assertThat(onceItsClusterLeft.apply(job)).isEmpty();
    assertThat(onceItsClusterLeft.apply(new KubeObject(job.copy().without("status"))))
        .containsExactly(new Target("b", 1));
  }

  private static List<EvictionTask> released(
      Board.Entry entry, Map<String, Cluster> fleet, Instant now) {
    return new Release(
            entry, fleet, Outlook.of(FleetSettings.DEFAULTS, fleet.values(), now), _ -> List.of())
        .tasks();
  }

  private static List<Failover.PurgeMode> purgeModes(List<EvictionTask> tasks) {
    return tasks.stream().map(EvictionTask::purgeMode).toList();
  }

  private static Binding store(Edit edit, Optional<Binding> existing, Instant now) {
    ObjectNode base =
        existing
            .map(binding -> binding.object().copy())
            .orElseGet(() -> FleetResources.BINDINGS.blank(new Key("team", "web-deployment")));
    return Binding.of(object(draft(edit, existing, now).over(base).toString()));
  }

  private static Draft draft(Edit edit, Optional<Binding> existing, Instant now) {
    return draft(edit, existing, FLEET, Set.of(), now);
  }

  private static Draft draft(
      Edit edit,
      Optional<Binding> existing,
      Map<String, Cluster> fleet,
      Set<String> lastWanted,
      Instant now) {
    KubeObject template =
        object(
            "{apiVersion: apps/v1, kind: Deployment, metadata: {namespace: team, name: web, uid: u}, spec: {replicas: %d}}"
                .formatted(edit.replicas()));
    PropagationPolicy policy =
        PropagationPolicy.of(
            object(
                "{metadata: {namespace: team, name: p, uid: p}, spec: {placement: {clusterAffinity: {clusterNames: %s}%s}}}"
                    .formatted(
                        new TreeSet<>(edit.clusters()),
                        edit.divided() ? ", replicaScheduling: {}" : "")));
    return Draft.of(
            new Situation(
                template,
                Optional.of(policy),
                existing,
                List.of(),
                fleet,
                lastWanted,
                Optional.empty(),
                Outlook.of(FleetSettings.DEFAULTS, fleet.values(), now)))
        .orElseThrow();
  }

  private static Cluster cluster(String name) {
    return Cluster.of(
        object(
            "{metadata: {name: %s}, spec: {syncMode: Push}, status: {apiEnablements: [{groupVersion: apps/v1, resources: [{name: deployments, kind: Deployment}]}]}}"
                .formatted(name)));
  }

  private static KubeObject object(String yaml) {
    return new KubeObject((ObjectNode) Yaml.parse(yaml));
  }
}
