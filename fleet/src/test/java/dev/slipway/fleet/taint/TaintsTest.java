package dev.slipway.fleet.taint;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.core.yaml.Yaml;
import dev.slipway.fleet.api.cluster.Cluster;
import dev.slipway.kube.object.KubeObject;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.ObjectNode;

class TaintsTest {
  private static final Instant NOW = Instant.parse("2026-01-01T00:00:00Z");
  private static final String WHEN_DOWN =
      "addOnConditions: [{conditionType: Ready, operator: NotIn, statusValues: ['True']}]";
  private static final String WHEN_UP =
      "removeOnConditions: [{conditionType: Ready, operator: In, statusValues: ['True']}]";
  private static final String DOWN = "taints: [{key: down, effect: NoExecute}]";

  @ParameterizedTest
  @CsvSource({
    "a=b:NoSchedule, a=b:NoSchedule, false",
    "example.com/a-b:NoExecute, example.com/a-b:NoExecute, false",
    "a:NoExecute-, a:NoExecute, true",
    "a-b-, a-b:, true"
  })
  void readsKubectlsSpelling(String text, String taint, boolean remove) {
    Taints.Change change = Taints.Change.parse(text).orElseThrow();
    assertThat(change.taint().spelled()).isEqualTo(taint);
    assertThat(change.remove()).isEqualTo(remove);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"", "a", "a=b", "a:noschedule", ":NoExecute", "a=b=c:NoExecute", "a b:NoExecute"})
  void refusesAllElse(String text) {
    assertThat(Taints.Change.parse(text)).isEmpty();
  }

  @Test
  void aPolicyAddsAndRemovesItsOwnTaintsAlone() {
    TaintPolicy policy = policy("1", WHEN_DOWN, WHEN_UP, DOWN);
    assertThat(after("False", "{key: mine, effect: NoSchedule}", policy))
        .containsExactly("mine:NoSchedule ", "down:NoExecute " + NOW);
    assertThat(
            after(
                "True", "{key: down, effect: NoExecute}, {key: mine, effect: NoSchedule}", policy))
        .containsExactly("mine:NoSchedule ");
  }

  @Test
  void anEmptyListOrAnAbsentConditionNeverMatches() {
    assertThat(
            after(
                "False",
                "",
                policy("1", DOWN),
                policy("2", WHEN_DOWN.replace("Ready", "Other"), DOWN)))
        .isEmpty();
    assertThat(after("False", "", policy("1", WHEN_DOWN, DOWN, "targetClusters: {exclude: [a]}")))
        .isEmpty();
  }

  @Test
  void theNewestPolicyHasTheLastWordAndATaintKeepsItsTime() {
    TaintPolicy removing = policy("1", WHEN_DOWN.replace("addOn", "removeOn"), DOWN);
    assertThat(
            after(
                "False",
                "{key: down, effect: NoExecute, timeAdded: then}",
                policy("2", WHEN_DOWN, DOWN),
                removing))
        .containsExactly("down:NoExecute then");
    assertThat(after("False", "", removing, policy("0", WHEN_DOWN, DOWN))).isEmpty();
  }

  @Test
  void theHubsOwnTaintIsLeftToItAndAHandWrittenOneGetsATime() {
    TaintPolicy policy =
        policy("1", WHEN_DOWN, "taints: [{key: cluster.karmada.io/not-ready, effect: NoSchedule}]");
    assertThat(after("False", "{key: mine, effect: NoExecute}", policy))
        .containsExactly("mine:NoExecute " + NOW);
  }

  private static List<String> after(String ready, String taints, TaintPolicy... policies) {
    Cluster cluster =
        Cluster.of(
            object(
                "{metadata: {name: a}, spec: {taints: [%s]}, status: {conditions: [{type: Ready, status: '%s'}]}}"
                    .formatted(taints, ready)));
    return TaintPolicy.taintsFor(cluster, List.of(policies), NOW).stream()
        .map(taint -> taint.spelled() + " " + taint.timeAdded())
        .toList();
  }

  private static TaintPolicy policy(String created, String... spec) {
    return TaintPolicy.of(
        object(
            "{metadata: {name: p, creationTimestamp: '%s'}, spec: {%s}}"
                .formatted(created, String.join(", ", spec))));
  }

  private static KubeObject object(String yaml) {
    return new KubeObject((ObjectNode) Yaml.parse(yaml));
  }
}
