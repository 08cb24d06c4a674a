package dev.slipway.aws.site;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.aws.roll.RollOptions;
import dev.slipway.aws.spec.Names;
import dev.slipway.cluster.spec.Version;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.yaml.Yaml;
import dev.slipway.kube.client.Query;
import dev.slipway.kube.drain.Cordon;
import dev.slipway.kube.drain.Obstacles;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

/** Rolling updates on moto and a real API server. The lab's journeys have them on real nodes. */
class RollingTest {
  private static final String WORKERS = "nodes";
  private static final String CONTROL_PLANE = "control-plane";
  private static final String TERMINATE = "autoscaling:TerminateInstanceInAutoScalingGroup";
  private static final RollOptions ONE_LOOK =
      new RollOptions(
          false,
          false,
          Set.of(),
          Set.of(),
          Set.of(),
          Duration.ofMinutes(5),
          Duration.ofMinutes(5),
          1);

  private final Stage stage = new Stage();
  private Crew crew;

  @BeforeEach
  void build() throws InterruptedException {
    // No chart can be fetched.
    stage.edit("cilium:\n      enableNodePort: true", "cni: {}");
    stage.edit("nonMasqueradeCIDR: 100.64.0.0/10", "serviceClusterIPRange: 10.96.0.0/12");
    stage.build();
    crew = new Crew(stage);
  }

  @AfterEach
  void end() {
    try (stage) {
      crew.close();
    }
  }

  @Test
  void controlPlanesGoFirstAndAWorkerOnlyAfterItsSpare() throws InterruptedException {
    String controlPlane = only(CONTROL_PLANE);
    String worker = only(WORKERS);
    crew.run("web", worker, "");
    stage.edit("1.27.5", "1.27.6");
    assertThat(stage.writesOf(stage::build)).containsOnlyOnce("ec2:CreateLaunchTemplate");

    Listener heard = new Listener();
    List<String> writes =
        stage.writesOf(() -> stage.run(stage.store, heard, site -> site.roll(ONE_LOOK)));

    assertThat(heard.ids())
        .containsExactly(
            "roll/retire/" + controlPlane, "roll/surge/" + worker, "roll/retire/" + worker);
    assertThat(heard.changes.getLast().details())
        .containsExactly("- " + worker + ": Kubernetes changes from 1.27.5 to 1.27.6");
    assertThat(writes)
        .containsSubsequence(
            TERMINATE,
            "ec2:CreateLaunchTemplate",
            "autoscaling:DetachInstances",
            "ec2:TerminateInstances");
    assertThat(crew.api.get(Resource.PODS, new Key("kube-system", "web"))).isEmpty();
    assertThat(crew.api.list(Resource.NODES, Query.ALL))
        .extracting(KubeObject::name)
        .containsExactlyInAnyOrder(only(CONTROL_PLANE), only(WORKERS))
        .doesNotContain(controlPlane, worker);
    assertThat(stage.run(site -> site.planRoll(ONE_LOOK)).changes).isEmpty();
    assertThat(stage.run(site -> site.plan(Goal.RESOURCES)).changes).isEmpty();
  }

  @Test
  void aBudgetThatAllowsNoEvictionIsNamedBeforeAnythingChanges() {
    String worker = only(WORKERS);
    crew.run("web", worker, "");
    guardWeb(1);

    List<String> writes =
        stage.writesOf(
            () ->
                assertThat(stage.errorsOf(site -> site.roll(ONE_LOOK.narrowedTo(Set.of(worker)))))
                    .singleElement()
                    .satisfies(
                        it -> {
                          assertThat(it.code()).isEqualTo("budget-blocks-drain");
                          assertThat(it.message()).contains("strict", "web", worker);
                        }));

    assertThat(writes).allMatch(call -> call.startsWith("s3:"));
  }

  @Test
  @Tag("long")
  void aSpareThatCannotBootSavesTheOldWorkerAndTheNextRollGoesOn() throws InterruptedException {
    String worker = only(WORKERS);
    crew.trouble = "No space left on device";

    assertThat(stage.errorsOf(site -> site.roll(ONE_LOOK.narrowedTo(Set.of(worker)))))
        .singleElement()
        .satisfies(
            it -> {
              assertThat(it.code()).isEqualTo("boot-failed");
              assertThat(it.message()).contains("Install containerd", "No space left on device");
            });
    assertThat(crew.api.get(Resource.NODES, Key.of(worker)).filter(node -> !Cordon.isOurs(node)))
        .isPresent();
    stage.run(
        site ->
            assertThat(site.validate(Validation.Options.ONCE).findings())
                .filteredOn(Finding::isError)
                .extracting(Finding::code)
                .containsExactly("boot-failed"));

    crew.trouble = "";
    stage.edit("role: Node", "role: Node\n  rootVolumeSize: 200");
    stage.build();
    stage.run(site -> site.roll(ONE_LOOK));

    assertThat(only(WORKERS)).isNotEqualTo(worker);
    stage.run(site -> assertThat(site.validate(Validation.Options.ONCE).passed()).isTrue());
  }

  @Test
  @Tag("long")
  void applyUpgradesByAMinorReleaseAndLeavesNothingOld() throws InterruptedException {
    stage.run(site -> site.apply(Goal.RECONCILE));
    List<String> old = List.of(only(CONTROL_PLANE), only(WORKERS));
    stage.edit("1.27.5", "1.28.1");
    stage.run(site -> assertThat(site.releases()).containsExactly(new Version(1, 27, 5)));

    assertThat(stage.writesOf(() -> stage.run(site -> site.apply(Goal.RECONCILE))))
        .containsSubsequence(
            "ec2:CreateLaunchTemplate",
            TERMINATE,
            "ec2:CreateLaunchTemplate",
            "autoscaling:DetachInstances");

    assertThat(old).doesNotContain(only(CONTROL_PLANE), only(WORKERS));
    stage.run(site -> assertThat(site.releases()).containsExactly(new Version(1, 28, 1)));
    assertThat(stage.store.list(Stage.LAYOUT.root() + "boot/")).hasSize(2);
    assertThat(stage.store.list(Stage.LAYOUT.status())).hasSize(2);
    assertThat(stage.run(site -> site.plan(Goal.RECONCILE)).changes).isEmpty();
  }

  @Test
  @Tag("long")
  void aGroupThatLeavesTheFileIsDrainedFirst() throws InterruptedException {
    crew.run("web", only(WORKERS), "");
    stage.edit("nodes-us-east-1a", "nodes-new");
    assertThat(stage.errorsOf(site -> site.apply(Goal.RESOURCES)))
        .extracting(Finding::code)
        .containsExactly("nodes-not-drained");

    stage.run(site -> site.apply(Goal.RECONCILE));

    assertThat(only(WORKERS)).isEqualTo(only("nodes-new"));
    assertThat(crew.api.get(Resource.PODS, new Key("kube-system", "web"))).isEmpty();
  }

  @Test
  @Tag("long")
  void aNodeWhoseDrainFailsGoesBackIntoService() {
    String worker = only(WORKERS);
    crew.run("web", worker, "");
    guardWeb(2);
    RollOptions hasty =
        new RollOptions(
            false,
            false,
            Set.of(),
            Set.of(),
            Set.of(worker),
            Duration.ZERO,
            Duration.ofMinutes(5),
            1);

    assertThat(stage.errorsOf(site -> site.roll(hasty)).toString())
        .contains("strict allows no eviction of web");

    KubeObject node = crew.api.get(Resource.NODES, Key.of(worker)).orElseThrow();
    assertThat(node.spec().has("unschedulable")).isFalse();
    assertThat(node.metadata().path("labels").propertyNames()).containsExactly(Names.GROUP_TAG);
    assertThat(stage.instances(WORKERS)).anyMatch(it -> it.instanceId().equals(worker));
  }

  @Test
  @Tag("long")
  void anObjectThatTheApiServerRefusesEndsTheWait() throws InterruptedException {
    stage.run(AwsSite::delete);
    stage.edit("10.96.0.0/12", "10.128.0.0/12");

    assertThat(stage.errorsOf(site -> site.apply(Goal.RECONCILE)))
        .singleElement()
        .satisfies(
            it -> {
              assertThat(it.code()).isEqualTo("object-refused");
              assertThat(it.message()).contains("kube-dns");
            });
  }

  /** With a budget that wants one pod, and has just that one healthy. */
  private void guardWeb(int expectedPods) {
    ObjectNode budget =
        Obstacles.BUDGETS
            .blank(new Key("kube-system", "strict"))
            .set("spec", Yaml.parse("{minAvailable: 1, selector: {matchLabels: {app: web}}}"));
    crew.setStatus(
        Obstacles.BUDGETS,
        crew.api.create(Obstacles.BUDGETS, budget),
        "{observedGeneration: 1, disruptionsAllowed: 0, currentHealthy: 1, desiredHealthy: 1, expectedPods: %d}"
            .formatted(expectedPods));
  }

  private String only(String group) {
    var instances = stage.instances(group);
    assertThat(instances).hasSize(1);
    return instances.getFirst().instanceId();
  }
}
