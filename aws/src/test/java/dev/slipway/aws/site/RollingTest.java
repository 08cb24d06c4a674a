package dev.slipway.aws.site;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.aws.roll.RollOptions;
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
    ObjectNode budget =
        Obstacles.BUDGETS
            .blank(new Key("kube-system", "strict"))
            .set("spec", Yaml.parse("{minAvailable: 1, selector: {matchLabels: {app: web}}}"));
    crew.setStatus(
        Obstacles.BUDGETS,
        crew.api.create(Obstacles.BUDGETS, budget),
        "{observedGeneration: 1, disruptionsAllowed: 0, currentHealthy: 1, desiredHealthy: 1, expectedPods: 1}");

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

  private String only(String group) {
    var instances = stage.instances(group);
    assertThat(instances).hasSize(1);
    return instances.getFirst().instanceId();
  }
}
