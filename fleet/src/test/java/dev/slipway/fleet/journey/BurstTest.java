package dev.slipway.fleet.journey;

import static dev.slipway.fleet.journey.Fleet.DEPLOYMENTS;
import static dev.slipway.fleet.journey.Fleet.eventually;
import static dev.slipway.fleet.journey.Samples.configMap;
import static dev.slipway.fleet.journey.Samples.deployment;
import static dev.slipway.fleet.journey.Samples.on;
import static dev.slipway.fleet.journey.Samples.policyFor;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.fleet.api.FleetResources;
import dev.slipway.fleet.bind.ClaimMarks;
import dev.slipway.kube.client.Call;
import dev.slipway.kube.client.Paths;
import dev.slipway.kube.client.Query;
import dev.slipway.kube.object.Condition;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What the hub puts off in a rush still all arrives, though it is stopped before it gets to it. */
class BurstTest {
  @RegisterExtension static final Fleet FLEET = new Fleet();

  private static final int EACH = 40;
  private static final List<Resource> KINDS = List.of(DEPLOYMENTS, Resource.CONFIG_MAPS);

  @Test
  void marksWorksAndStatusesFollowAndNoCopyIsWrittenTwice() throws InterruptedException {
    for (int i = 0; i < EACH; i++) {
      FLEET.apply(deployment("web-" + i, 1) + configMap("settings-" + i, "a: b"));
    }
    FLEET.apply(
        policyFor(
            "{apiVersion: apps/v1, kind: Deployment}, {apiVersion: v1, kind: ConfigMap}",
            "p",
            on("member1")));
    eventually(() -> assertThat(all("member1")).hasSize(2 * EACH));
    FLEET.stopControllers();
    List<KubeObject> copies = all("member1");
    FLEET.startControllers();

    eventually(
        () -> {
          assertThat(all("hub")).allMatch(template -> ClaimMarks.holderOf(template).isPresent());
          assertThat(list("hub", FleetResources.BINDINGS))
              .hasSize(2 * EACH)
              .allMatch(
                  binding ->
                      Condition.find(binding, "FullyApplied").filter(Condition::holds).isPresent());
          assertThat(FLEET.works()).hasSize(2 * EACH);
        });
    FLEET.report("member1", "web-" + (EACH - 1), true);
    eventually(
        () -> {
          KubeObject template = FLEET.get("hub", DEPLOYMENTS, "web-" + (EACH - 1));
          assertThat(template.status().path("observedGeneration").asLong())
              .isEqualTo(template.generation());
        });
    assertThat(all("member1").stream().map(KubeObject::generation)).allMatch(it -> it <= 1);
    assertThat(all("member1").stream().map(copy -> copy.metadata().path("annotations")))
        .containsExactlyElementsOf(
            copies.stream().map(copy -> copy.metadata().path("annotations")).toList());

    KINDS.forEach(
        kind -> FLEET.hub().call(Call.of("DELETE", Paths.collection(kind, FLEET.namespace()))));
    eventually(
        () -> {
          assertThat(all("member1")).isEmpty();
          assertThat(list("hub", FleetResources.BINDINGS)).isEmpty();
          assertThat(FLEET.works()).isEmpty();
        });
  }

  private static List<KubeObject> all(String server) {
    return KINDS.stream().flatMap(kind -> list(server, kind).stream()).toList();
  }

  private static List<KubeObject> list(String server, Resource kind) {
    return FLEET.member(server).list(kind, Query.in(FLEET.namespace()));
  }
}
