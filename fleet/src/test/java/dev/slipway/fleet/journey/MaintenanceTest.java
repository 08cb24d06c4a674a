package dev.slipway.fleet.journey;

import static dev.slipway.fleet.journey.Campaigns.result;
import static dev.slipway.fleet.journey.Fleet.eventually;
import static dev.slipway.fleet.journey.Samples.deployment;
import static dev.slipway.fleet.journey.Samples.dividedOver;
import static dev.slipway.fleet.journey.Samples.on;
import static dev.slipway.fleet.journey.Samples.policyFor;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.slipway.core.finding.Finding;
import dev.slipway.core.json.Json;
import dev.slipway.core.yaml.Yaml;
import dev.slipway.fleet.api.FleetResources;
import dev.slipway.fleet.api.cluster.Cluster;
import dev.slipway.fleet.api.cluster.ClusterStatus;
import dev.slipway.fleet.api.common.Taint;
import dev.slipway.fleet.api.work.Binding;
import dev.slipway.fleet.api.work.Health;
import dev.slipway.fleet.maintenance.Candidate;
import dev.slipway.fleet.maintenance.Stage;
import dev.slipway.fleet.maintenance.Timetable;
import dev.slipway.fleet.maintenance.UpgradeSpec;
import dev.slipway.fleet.taint.Taints;
import dev.slipway.kube.client.ApiException;
import dev.slipway.kube.client.Query;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.node.ObjectNode;

/**
 * Stages of an upgrade on real servers. The third member pulls, and the test plays the upgrades.
 */
@Tag("long")
class MaintenanceTest {
  @RegisterExtension
  @Order(1)
  static final Fleet FLEET = new Fleet();

  @RegisterExtension
  @Order(2)
  static final PullMember PULL = new PullMember(FLEET, "member3");

  private static final String STATIC =
      "placement: {replicaScheduling: {weightPreference: {staticWeightList: [{targetCluster: {clusterNames: [member1]}, weight: 4}, {targetCluster: {clusterNames: [member2, member3]}, weight: 1}]}}}";
  private static final String DYNAMIC =
      "placement: {replicaScheduling: {weightPreference: {dynamicWeight: AvailableReplicas}}}";
  private static final UpgradeSpec PATIENT = new UpgradeSpec(List.of(), Duration.ofMinutes(3));

  private final Campaigns runs = new Campaigns(FLEET);
  private final Set<String> sick = ConcurrentHashMap.newKeySet();
  private final ScheduledExecutorService controllers = Executors.newSingleThreadScheduledExecutor();

  @BeforeAll
  static void addNodes() {
    for (String member : Fleet.MEMBERS) {
      ObjectNode node = Resource.NODES.blank(Key.of("roomy"));
      node.set(
          "status",
          Yaml.parse(
              "{allocatable: {cpu: '%d', pods: '110'}, conditions: [{type: Ready, status: 'True'}]}"
                  .formatted(20 * (1 + Fleet.MEMBERS.indexOf(member)))));
      FLEET.member(member).create(Resource.NODES, node);
      FLEET
          .member(member)
          .merge(Resource.NODES, Key.of("roomy"), Json.parse("{\"spec\": {\"taints\": null}}"));
    }
    eventually(
        () ->
            assertThat(Fleet.MEMBERS)
                .allMatch(
                    member ->
                        new ClusterStatus.NodeSummary(1, 1)
                            .equals(cluster(member).status().nodeSummary())));
  }

  @AfterAll
  static void removeNodes() {
    Fleet.MEMBERS.forEach(member -> FLEET.member(member).delete(Resource.NODES, Key.of("roomy")));
  }

  @BeforeEach
  void playTheMembersControllers() {
    var _ =
        controllers.scheduleWithFixedDelay(
            () -> Fleet.MEMBERS.forEach(this::reconcile), 0, 200, TimeUnit.MILLISECONDS);
  }

  @AfterEach
  void endAllMaintenance() {
    controllers.close();
    runs.close();
    Fleet.MEMBERS.forEach(
        name ->
            FLEET.patch(
                "hub",
                FleetResources.MEMBERS,
                name,
                "",
                "{metadata: {annotations: {slipway.dev/maintenance: null}}, spec: {taints: null}}"));
  }

  @Test
  void eachStageLendsWhatCanMoveAndGetsItBackThoughTheHubIsAwayInOne() throws InterruptedException {
    workload("static", 6, STATIC);
    workload("dynamic", 6, DYNAMIC);
    workload(
        "packed", 3, "placement: {replicaScheduling: {replicaDivisionPreference: Aggregated}}");
    workload("agent", 1, on("member1, member2"));
    workload("pinned", 1, dividedOver("member1"));
    List<String> movable = List.of("static", "dynamic", "packed");
    List<String> before = movable.stream().map(FLEET::replicas).toList();
    List<Taint> own = new Taints(FLEET.hub(), "member2").cordon().taints();

    Timetable timetable = plan(PATIENT, "member1", "member2", "member3");
    assertPlanned(timetable);

    Map<String, List<String>> during = new ConcurrentHashMap<>();
    FutureTask<List<String>> run =
        runs.start(
            PATIENT,
            timetable,
            member -> {
              during.put(
                  member,
                  Stream.of("static", "dynamic", "packed", "agent", "pinned")
                      .filter(name -> FLEET.holders(Fleet.DEPLOYMENTS, name).contains(member))
                      .toList());
              if (member.equals("member1")) {
                runs.toHub.cut();
                FLEET.stopControllers();
              }
              return true;
            });
    runs.awaitStatus(
        "the hub to find member1 Ready with %s: the hub is away"
            .formatted(cluster("member1").status().kubernetesVersion()));
    runs.toHub.restore();
    FLEET.startControllers();
    assertThat(result(run)).as("%s", runs.findings).isEmpty();

    assertThat(runs.findings).isEmpty();
    assertThat(during)
        .isEqualTo(
            Map.of(
                "member1",
                List.of("agent", "pinned"),
                "member2",
                List.of("agent"),
                "member3",
                List.of()));
    eventually(() -> assertThat(movable.stream().map(FLEET::replicas)).isEqualTo(before));
    assertThat(cluster("member2").spec().taints()).isEqualTo(own);
    assertThat(
            Timetable.of(
                    candidates(false, "member1", "member2", "member3"),
                    Set.of(),
                    PATIENT,
                    FLEET.hub())
                .entries())
        .isEmpty();
  }

  @Test
  void aFailedStageStopsTheRestAndRunsThatAreKilledAreFinished() throws InterruptedException {
    workload("web", 4, dividedOver("member2, member3"));
    List<Candidate> newer =
        Stream.of("member2", "member3")
            .map(
                name ->
                    new Candidate(
                        name,
                        Map.of(),
                        "9.0.0",
                        name.equals("member3") ? Candidate.Need.ALL : Candidate.Need.NOTHING,
                        false,
                        false))
            .toList();
    Timetable held = Timetable.of(newer, Set.of("member2"), PATIENT, FLEET.hub());
    assertThat(held.warnings()).extracting(Finding::code).containsExactly("upgrade-held");
    assertThat(result(runs.start(PATIENT, held, _ -> true))).containsExactly("member2", "member3");
    assertThat(runs.built).isEmpty();

    assertThat(result(runs.start(PATIENT, plan(PATIENT, "member2", "member3"), _ -> false)))
        .containsExactly("member3");
    assertThat(runs.codes()).containsExactly("upgrade-stopped");
    assertThat(FLEET.replicas("web")).isEqualTo("-,-,4");
    assertThat(FLEET.why("deploy", "web").notes())
        .anyMatch(note -> note.startsWith("It has left member2 for maintenance"));

    sick.add("member2");
    Timetable again = plan(PATIENT, "member3", "member2");
    assertThat(again.stages().getFirst().names()).containsExactly("member2");
    assertThat(handOverIn(2, again)).contains("web: 2 replicas to member2");
    runs.killAt("it is not healthy on member2", again);
    assertThat(FLEET.replicas("web")).isEqualTo("-,2,4");

    sick.clear();
    assertThat(
            result(
                runs.start(
                    PATIENT,
                    Timetable.of(candidates(false, "member2"), Set.of(), PATIENT, FLEET.hub()),
                    _ -> true)))
        .isEmpty();
    FLEET.awaitReplicas("web", "-,2,2");

    sick.add("member2");
    runs.killAt(
        "the replicas to leave member3: Deployment %s/web: it is not healthy on member2"
            .formatted(FLEET.namespace()),
        plan(PATIENT, "member3"));
    assertThat(runs.built).doesNotContain("member3");
    sick.clear();
    assertThat(result(runs.start(PATIENT, plan(PATIENT, "member3"), _ -> true))).isEmpty();
    FLEET.awaitReplicas("web", "-,2,2");
    assertThat(Fleet.MEMBERS)
        .allSatisfy(member -> assertThat(cluster(member).spec().taints()).isEmpty());
  }

  @Test
  void aServiceGoesAlongAndKeepsItsOldCopyAndAHandOverThatFailsIsTakenBack()
      throws InterruptedException {
    FLEET.apply(
        "{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{port: 80}]}}\n"
            + deployment("web", 2)
            + policyFor(
                "{apiVersion: apps/v1, kind: Deployment}, {apiVersion: v1, kind: Service}",
                "p",
                "placement: {replicaScheduling: {}, clusterAffinities: [{affinityName: main, clusterNames: [member2]}, {affinityName: spare, clusterNames: [member3]}]}"));
    awaitHealthy("web");
    FLEET.awaitHolders(Resource.SERVICES, "web", "member2");
    String service = FLEET.get("member2", Resource.SERVICES, "web").uid();
    assertThat(
            result(
                runs.start(
                    PATIENT,
                    plan(PATIENT, "member2"),
                    _ ->
                        FLEET.replicas("web").equals("-,-,2")
                            && FLEET
                                .holders(Resource.SERVICES, "web")
                                .equals(List.of("member2", "member3")))))
        .isEmpty();
    assertThat(runs.findings).isEmpty();
    FLEET.awaitHolders(Resource.SERVICES, "web", "member2");
    assertThat(FLEET.get("member2", Resource.SERVICES, "web").uid()).isEqualTo(service);

    sick.add("member3");
    UpgradeSpec hasty = new UpgradeSpec(List.of(), Duration.ofSeconds(15));
    assertThat(result(runs.start(hasty, plan(hasty, "member2"), _ -> true)))
        .containsExactly("member2");
    assertThat(runs.codes()).containsExactly("hand-over-incomplete", "upgrade-stopped");
    assertThat(cluster("member2").spec().taints()).isEmpty();
    FLEET.awaitReplicas("web", "-,2,-");
  }

  @Test
  void aLastingCauseEndsTheWaitAndAnOperatorsOwnMaintenanceStays() throws InterruptedException {
    FLEET.applyTo("member3", deployment("web", 1));
    workload(
        "web",
        2,
        "placement: {replicaScheduling: {}, clusterAffinities: [{affinityName: main, clusterNames: [member2]}, {affinityName: spare, clusterNames: [member3]}]}");
    UpgradeSpec endless = new UpgradeSpec(List.of(), Duration.ofDays(1));
    var run = runs.start(endless, plan(endless, "member2"), _ -> true);
    await().atMost(Duration.ofMinutes(3)).until(run::isDone);
    assertThat(runs.codes()).hasSize(3).endsWith("hand-over-incomplete", "upgrade-stopped");
    assertThat(runs.findings.getFirst().message()).contains("member3");
    assertThat(runs.built).isEmpty();

    FLEET.member("member3").delete(Fleet.DEPLOYMENTS, FLEET.key(Fleet.DEPLOYMENTS, "web"));
    Taints taints = new Taints(FLEET.hub(), "member2");
    taints.change(
        List.of(Taints.Change.parse("slipway.dev/maintenance:NoSchedule").orElseThrow()), false);
    FLEET.awaitReplicas("web", "-,-,2");
    assertThat(result(runs.start(PATIENT, plan(PATIENT, "member2"), _ -> true))).isEmpty();
    assertThat(runs.codes()).containsExactly("replicas-not-back");
    assertThat(cluster("member2").spec().taints())
        .extracting(Taint::spelled)
        .containsExactly("slipway.dev/maintenance:NoSchedule");
    taints.uncordon();
    FLEET.awaitReplicas("web", "-,2,-");
  }

  private static void assertPlanned(Timetable timetable) {
    assertThat(timetable.stages())
        .extracting(Stage::names)
        .containsExactly(List.of("member2"), List.of("member3"), List.of("member1"));
    assertThat(handOverIn(3, timetable))
        .contains(
            "static: 4 replicas to member",
            "agent stays: it is duplicated",
            "pinned stays, and is healthy nowhere else");
    assertThat(timetable.warnings())
        .singleElement()
        .extracting(Finding::subject)
        .isEqualTo("stage 3");
  }

  private void reconcile(String member) {
    try {
      for (KubeObject copy :
          FLEET.member(member).list(Fleet.DEPLOYMENTS, Query.in(FLEET.namespace()))) {
        long replicas = Json.number(copy.spec().path("replicas"));
        boolean well = !sick.contains(member);
        if (Json.number(copy.status().path("observedGeneration")) < copy.generation()
            || (well && Json.number(copy.status().path("availableReplicas")) < replicas)) {
          FLEET.report(member, copy.name(), well);
        }
      }
    } catch (ApiException | AssertionError _) {
      // The hub has deleted the copy meanwhile.
    }
  }

  private static void workload(String name, int replicas, String placement) {
    FLEET.apply(
        deployment(name, replicas)
            + policyFor(
                "{apiVersion: apps/v1, kind: Deployment, name: %s}".formatted(name),
                name,
                placement));
    awaitHealthy(name);
  }

  private static void awaitHealthy(String name) {
    eventually(
        () -> {
          Binding binding = FLEET.binding(name + "-deployment");
          assertThat(binding.status().aggregatedStatus())
              .isNotEmpty()
              .hasSameSizeAs(binding.spec().clusters())
              .allMatch(each -> each.health() == Health.HEALTHY);
        });
  }

  private static Cluster cluster(String name) {
    return Cluster.of(FLEET.get("hub", FleetResources.MEMBERS, name));
  }

  /** The servers cannot change their release, so each is to get the one that it has. */
  private static List<Candidate> candidates(boolean upgrade, String... members) {
    return Stream.of(members)
        .map(
            name ->
                new Candidate(
                    name,
                    Map.of(),
                    cluster(name).status().kubernetesVersion(),
                    upgrade ? Candidate.Need.ALL : Candidate.Need.NOTHING,
                    false,
                    name.equals("member1")))
        .toList();
  }

  private static Timetable plan(UpgradeSpec spec, String... members) {
    return Timetable.of(candidates(true, members), Set.of(), spec, FLEET.hub());
  }

  private static String handOverIn(int stage, Timetable timetable) {
    return timetable.entries().stream()
        .filter(entry -> entry.id().equals("stage-" + stage + "/hand-over"))
        .flatMap(entry -> entry.objects().stream())
        .collect(Collectors.joining("\n"));
  }
}
