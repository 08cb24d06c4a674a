package dev.slipway.components.engine;

import static dev.slipway.components.engine.Bench.CLIENT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.cluster.spec.Version;
import dev.slipway.components.stack.ChartSource;
import dev.slipway.components.stack.Component;
import dev.slipway.components.stack.Stack;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.yaml.Yaml;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.Resource;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PreflightTest {
  @TempDir Path folder;

  @Test
  void allMistakesComeAtOnceAndSoundComponentsAreStillPlanned() throws Exception {
    Bench bench = new Bench("mistakes", folder);
    String service =
        "{apiVersion: v1, kind: Service, metadata: {name: %s, namespace: default}, spec: {type: NodePort, ports: [{port: 80, nodePort: 30880}]}}";
    CLIENT.apply(Yaml.parse(service.formatted("holder")).asObject());

    Proposal proposal =
        bench.plan(
            bench.objects(
                "a-old", "{apiVersion: batch/v1beta1, kind: CronJob, metadata: {name: old}}"),
            bench.objects(
                "b-unknown", "{apiVersion: example.com/v1, kind: Gadget, metadata: {name: one}}"),
            bench.app("c-volume", "{volume: plian}"),
            bench.app("d-nowhere", "{nodeSelector: {disk: ssd}}"),
            bench.objects("e-port", service.formatted("rival")),
            bench.of(
                "f-absent",
                new ChartSource.Published("https://charts.invalid", "absent", "1.0.0"),
                "{}"),
            bench.app("g-behind", "{}", "c-volume"),
            bench.app("h-sound", "{}"));

    assertThat(proposal.findings())
        .map(Finding::code)
        .containsExactly(
            "api-removed",
            "api-not-served",
            "storage-class-missing",
            "pods-would-not-fit",
            "node-port-taken",
            "download-unreachable");
    assertThat(proposal.findings().get(2).fix()).contains("Did you mean plain?");
    assertThat(proposal.changes()).map(Proposal.Change::subject).containsExactly("h-sound");
    assertThat(CLIENT.get(Resource.NAMESPACES, Key.of("mistakes"))).isEmpty();
  }

  @Test
  void aChartsOwnRangeOfVersionsIsHeeded() throws Exception {
    Bench bench = new Bench("range", folder);
    try (Workshop workshop = bench.workshop()) {
      Stack stack = new Stack("range", List.of(bench.app("web", "{}")));

      assertThat(
              Engine.rehearse(
                  stack, new Version(1, 23, 0), List.of(), Choices.NONE, List.of(), workshop))
          .singleElement()
          .satisfies(finding -> assertThat(finding.message()).contains(">=1.24.0-0", "1.23.0"));
      assertThat(
              Engine.rehearse(
                  stack, new Version(1, 24, 0), List.of(), Choices.NONE, List.of(), workshop))
          .isEmpty();
    }
  }

  @Test
  void whatOthersInstalledIsReplacedOnlyWhenHandedOver() throws Exception {
    Bench bench = new Bench("foreign", folder);
    String note =
        "{apiVersion: v1, kind: ConfigMap, metadata: {name: foreign, namespace: default}, data: {by: %s}}";
    CLIENT.apply(Yaml.parse(note.formatted("them")).asObject());
    Component ours = bench.objects("note", note.formatted("us"));

    assertThat(bench.attempt(ours).findings())
        .map(Finding::code)
        .containsExactly("installed-otherwise");
    bench.choices = new Choices(Set.of("note"), false, false, false, Set.of());
    bench.apply(ours);

    assertThat(Bench.SERVER.kubectl("get", "configmap/foreign", "--output=jsonpath={.data.by}"))
        .isEqualTo("us");
  }

  @Test
  void aRunningKubeSphereKeepsItsComponents() throws Exception {
    Bench bench = new Bench("handover", folder);
    bench.owner = Stack.PLATFORM;
    Bench.SERVER.kubectl("create", "namespace", "kubesphere-system");
    Bench.SERVER.kubectl(
        "create",
        "deployment",
        "ks-apiserver",
        "--namespace=kubesphere-system",
        "--image=none.invalid/ks");
    Component[] stack = {bench.app("metrics", "{}"), bench.app("console", "{}")};

    assertThat(bench.plan(stack).changes()).isEmpty();
    bench.choices = new Choices(Set.of("metrics"), false, false, false, Set.of());
    bench.apply(stack);
    bench.choices = Choices.NONE;
    Outcome outcome = bench.attempt(stack);

    assertThat(outcome.components().get("metrics").state()).isEqualTo(Outcome.State.HEALTHY);
    assertThat(outcome.components().get("console").state()).isEqualTo(Outcome.State.LEFT_ALONE);
    assertThat(outcome.findings()).map(Finding::code).containsExactly("kubesphere-running");
  }
}
