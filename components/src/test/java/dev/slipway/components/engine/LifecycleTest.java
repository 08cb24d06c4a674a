package dev.slipway.components.engine;

import static dev.slipway.components.engine.Bench.CLIENT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.slipway.components.stack.Component;
import dev.slipway.components.stack.Stack;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.json.Json;
import dev.slipway.core.plan.Progress;
import dev.slipway.core.text.Secret;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.view.Workload;
import dev.slipway.kube.helm.Helm;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import dev.slipway.testing.Servers;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class LifecycleTest {
  private static final Key WIDGETS = Key.of("widgets.test.slipway.dev");

  @TempDir Path folder;

  @Test
  void installsInOrderUpgradesAndRemovesInReverse() throws Exception {
    Bench bench = new Bench("order", folder);
    Component store = bench.app("store", "{volume: plain}");
    bench.apply(store, bench.app("logs", "{password: first-secret}", "store"));
    assertThat(bench.ended)
        .containsSubsequence("install/store", "verify/store", "install/logs", "verify/logs");

    Component changed = bench.app("logs", "{password: second-secret, replicas: 2}", "store");
    assertThat(bench.plan(store, changed).changes())
        .singleElement()
        .satisfies(
            change ->
                assertThat(String.join("\n", change.objects()))
                    .contains(
                        "~ Deployment order/logs: spec.replicas: 1 -> 2",
                        "stringData.given: <hidden> -> <hidden>",
                        "https://app:<hidden>@store")
                    .doesNotContain("-secret"));
    bench.apply(store, changed);
    assertThat(bench.get(Resource.DEPLOYMENTS, "logs").map(it -> new Workload(it).ready()))
        .contains(2L);
    assertThat(bench.revision("store").number()).isOne();

    String volume = bench.get(Kinds.CLAIM, "store").orElseThrow().uid();
    bench.apply();
    assertThat(bench.ended).containsExactly("remove/logs", "remove/store");
    assertThat(bench.get(Resource.DEPLOYMENTS, "store")).isEmpty();

    bench.apply(store);
    assertThat(bench.get(Kinds.CLAIM, "store").map(KubeObject::uid)).contains(volume);

    bench.choices = new Choices(Set.of(), true, false, false, Set.of());
    bench.apply(bench.app("store", "{}"));
    assertThat(bench.get(Kinds.CLAIM, "store").filter(it -> !it.terminating()).map(KubeObject::uid))
        .contains(volume);
    bench.apply();
    assertThat(bench.get(Kinds.CLAIM, "store")).isEmpty();
  }

  @Test
  void whatIsDeletedByHandComesBack() throws Exception {
    Bench bench = new Bench("heal", folder);
    Component[] stack = {bench.app("web", "{}"), bench.kinds("kinds")};
    bench.apply(stack);
    JsonNode secret = bench.get(Resource.SECRETS, "web").orElseThrow().json().path("data");

    CLIENT.delete(Resource.SECRETS, bench.key("web"));
    CLIENT.delete(Resource.DEPLOYMENTS, bench.key("web"));
    Bench.SERVER.kubectl("delete", "crd", WIDGETS.name());
    bench.apply(stack);
    assertThat(bench.get(Resource.SECRETS, "web").orElseThrow().json().path("data"))
        .isEqualTo(secret);
    assertThat(bench.revision("web").number()).isOne();
    assertThat(Bench.SERVER.kubectl("get", "widgets.test.slipway.dev", "--namespace=heal"))
        .contains("first");

    new Helm(Servers.helm()).uninstall(CLIENT, bench.key("web"));
    bench.apply(stack);
    assertThat(bench.get(Resource.DEPLOYMENTS, "web")).isPresent();

    bench.apply();
    assertThat(CLIENT.get(Resource.CRDS, WIDGETS)).isPresent();
    bench.choices = new Choices(Set.of(), false, true, false, Set.of());
    bench.apply();
    assertThat(CLIENT.get(Resource.CRDS, WIDGETS)).isEmpty();
  }

  @Test
  void aNamespaceThatIsBeingDeletedIsWaitedOutAndFilledAgain() throws Exception {
    Bench bench = new Bench("vanish", folder);
    Component plain =
        bench.objects(
            "plain",
            "{apiVersion: v1, kind: ConfigMap, metadata: {name: note}, data: {text: '{{ as it is }}'}}");
    bench.apply(plain);

    CLIENT.delete(Resource.NAMESPACES, Key.of("vanish"));
    bench.apply(plain);

    assertThat(CLIENT.get(Resource.NAMESPACES, Key.of("vanish")).filter(it -> !it.terminating()))
        .isPresent();
    assertThat(
            Json.text(
                bench.get(Resource.CONFIG_MAPS, "note").orElseThrow().json().at("/data/text")))
        .isEqualTo("{{ as it is }}");
  }

  @Test
  void aFailedUpgradeIsRolledBackAndItsCauseNamed() throws Exception {
    Bench bench = new Bench("back", folder);
    Component good = bench.app("web", "{}");
    bench.apply(good);

    Outcome refused = bench.attempt(bench.app("web", "{replicas: -1}"));
    assertThat(refused.findings()).map(Finding::code).containsExactly("helm-failed", "rolled-back");
    assertThat(bench.plan(good).changes()).isEmpty();

    Outcome unhealthy =
        bench.attempt(bench.app("web", "{account: nobody}"), bench.app("next", "{}", "web"));
    assertThat(unhealthy.findings())
        .map(Finding::code)
        .hasSize(2)
        .endsWith("rolled-back")
        .doesNotContain("wait-deadline");
    assertThat(unhealthy.findings().getFirst().message()).contains("ServiceAccount", "nobody");
    assertThat(unhealthy.components().get("next").state()).isEqualTo(Outcome.State.HELD_BACK);
    assertThat(bench.plan(good).changes()).isEmpty();
  }

  @Test
  void aReleaseThatAKilledHelmLeftPendingIsRecovered() throws Exception {
    Bench bench = new Bench("pending", folder);
    Component web = bench.app("web", "{}");
    bench.apply(web);
    bench.revision("web").label(CLIENT, "status", "pending-upgrade");

    assertThat(bench.plan(web).changes())
        .map(Proposal.Change::description)
        .containsExactly("Recover from pending-upgrade: pending/web (app)");
    bench.apply(web);

    assertThat(bench.revision("web").status()).isEqualTo("deployed");
  }

  @Test
  void aPasswordIsMadeOnceAndOnlyByARunThatChangesSomething() throws Exception {
    Bench bench = new Bench("passwords", folder);
    try (Workshop workshop = bench.workshop()) {
      Secret planned = new Engine(CLIENT, workshop).target().passwords().named("store");
      Engine engine = new Engine(CLIENT, workshop);
      Secret made = engine.target().passwords().named("store");
      Stack stack =
          new Stack("passwords", List.of(bench.app("store", "{password: " + made.reveal() + "}")));
      assertThat(
              engine
                  .apply(engine.propose(stack, Choices.NONE, List.of()), Progress.SILENT)
                  .succeeded())
          .isTrue();

      assertThat(new Engine(CLIENT, workshop).target().passwords().named("store"))
          .isEqualTo(made)
          .isNotEqualTo(planned);
    }
  }

  @Test
  void aRenamedComponentKeepsItsObjectsAndARollbackFindsThoseThatWereDropped() throws Exception {
    Bench bench = new Bench("rename", folder);
    String note = "{apiVersion: v1, kind: ConfigMap, metadata: {name: %s}}\n---\n";
    String objects =
        note.formatted("one") + "{apiVersion: v1, kind: Namespace, metadata: {name: rename}}";
    bench.apply(bench.objects("old", objects));
    String uid = bench.get(Resource.CONFIG_MAPS, "one").orElseThrow().uid();

    bench.choices = new Choices(Set.of("new"), false, false, false, Set.of());
    bench.apply(bench.objects("new", objects));
    assertThat(bench.ended).containsSubsequence("verify/new", "remove/old");

    assertThat(bench.attempt(bench.objects("new", note.formatted("No_Name"))).findings())
        .map(Finding::code)
        .containsExactly("helm-failed", "rolled-back");
    assertThat(bench.get(Resource.CONFIG_MAPS, "one").map(KubeObject::uid)).contains(uid);
  }

  @Test
  void aMendedStatefulSetReplacesItsBrokenPod() throws Exception {
    Bench bench = new Bench("stateful", folder);
    String set =
"""
{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: db}, spec: {selector: {matchLabels: {app: db}},
  template: {metadata: {labels: {app: db}}, spec: {containers: [{name: db, image: %s}]}}}}
""";
    try (Workshop workshop = bench.workshop()) {
      Engine engine = new Engine(CLIENT, workshop);
      Stack broken =
          new Stack("stateful", List.of(bench.objects("db", set.formatted("none.invalid/db"))));
      engine.apply(
          engine.propose(broken, Choices.NONE, List.of()).withoutWaiting(), Progress.SILENT);
    }
    await().atMost(Bench.PATIENCE).until(() -> bench.get(Resource.PODS, "db-0").isPresent());

    bench.apply(bench.objects("db", set.formatted("example/db")));

    assertThat(bench.get(Resource.PODS, "db-0").orElseThrow().spec().toString())
        .contains("example/db");
  }

  @Test
  void whatARecordListsButTheReleaseDoesNotOwnSurvivesItsRemoval() throws Exception {
    Bench bench = new Bench("theirs", folder);
    bench.apply(bench.objects("note", "{apiVersion: v1, kind: ConfigMap, metadata: {name: note}}"));
    Bench.SERVER.kubectl(
        "annotate", "configmap/note", "--namespace=theirs", "meta.helm.sh/release-name-");

    bench.apply();

    assertThat(bench.get(Resource.CONFIG_MAPS, "note")).isPresent();
  }
}
