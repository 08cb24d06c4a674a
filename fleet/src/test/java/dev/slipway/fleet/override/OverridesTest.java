package dev.slipway.fleet.override;

import static dev.slipway.fleet.override.Fixtures.cluster;
import static dev.slipway.fleet.override.Fixtures.override;
import static dev.slipway.fleet.override.Fixtures.policy;
import static dev.slipway.fleet.override.Fixtures.tree;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slipway.fleet.api.policy.OverridePolicy;
import dev.slipway.kube.object.KubeObject;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.ObjectNode;

class OverridesTest {
  private final ObjectNode pod =
      tree(
          """
          apiVersion: v1
          kind: Pod
          metadata: {namespace: shop, name: web, labels: {app: web}}
          spec:
            initContainers: [{name: init, image: busybox}]
            containers: [{name: app, image: 'nginx:1', args: [-v, -q, -v]}]
          """);

  private static String selecting(String terms) {
    return "{resourceSelectors: [{apiVersion: v1, kind: Pod, " + terms + "}]}";
  }

  @Test
  void ordersByScopeThenClosenessThenName() {
    List<OverridePolicy> expected =
        List.of(
            policy("", "z", "{}"),
            policy("", "a", selecting("name: web")),
            policy("shop", "x", selecting("")),
            policy("shop", "xx", "{}"),
            policy("shop", "c", selecting("labelSelector: {matchLabels: {app: web}}")),
            policy("shop", "b", selecting("}, {apiVersion: v1, kind: Pod, name: web")));
    List<OverridePolicy> all = new ArrayList<>(expected.reversed());
    all.add(policy("other", "elsewhere", "{}"));
    all.add(policy("other", "reaching", selecting("namespace: shop")));
    all.add(policy("shop", "another", selecting("name: db")));
    assertThat(Overrides.matching(new KubeObject(pod), all)).isEqualTo(expected);
    assertThat(
            Overrides.matching(
                new KubeObject(tree("{apiVersion: v1, kind: Namespace, metadata: {name: shop}}")),
                all))
        .containsExactly(expected.getFirst());
  }

  @Test
  void reportsTheRulesThatTargetedTheClusterAndTheLaterWins() {
    String rule =
        "{targetCluster: {clusterNames: [%s]}, overriders: {labelsOverrider: [{operator: add, value: {at: %s}}]}}";
    OverridePolicy policy =
        policy(
            "shop",
            "p",
            "{overrideRules: [%s, %s, %s]}"
                .formatted(
                    rule.formatted("m1", "a"),
                    rule.formatted("m1", "b"),
                    rule.formatted("m2", "c")));
    assertThat(Overrides.apply(pod, cluster("m1", "{}"), List.of(policy)))
        .extracting(applied -> applied.overriders().labelsOverrider().getFirst().value().get("at"))
        .containsExactly("a", "b");
    assertThat(new KubeObject(pod).label("at")).isEqualTo("b");
  }

  @Test
  void plaintextRunsLastInARule() {
    override(
        pod,
        """
        plaintext: [{operator: replace, path: /spec/containers/0/image, value: last}],
        imageOverrider: [{component: Tag, operator: replace, value: '2'}]
        """);
    assertThat(pod.findValuesAsString("image")).containsExactly("busybox:2", "last");
  }

  @Test
  void imagesAndWordsReachTheInitContainersOfACronJob() {
    ObjectNode cron = tree("{apiVersion: batch/v1, kind: CronJob, metadata: {name: a}}");
    cron.withObject("/spec/jobTemplate/spec/template").set("spec", pod.get("spec"));
    override(
        cron,
        """
        imageOverrider: [{component: Registry, operator: replace, value: 'mirror:5000'}],
        commandOverrider: [{containerName: init, operator: add, value: [sh]}, {containerName: none, operator: add, value: [x]}],
        argsOverrider: [{containerName: app, operator: remove, value: [-v]}, {containerName: init, operator: remove, value: [-v]}]
        """);
    assertThat((Object) cron.at("/spec/jobTemplate/spec/template/spec"))
        .isEqualTo(
            tree(
                """
                initContainers: [{name: init, image: 'mirror:5000/busybox', command: [sh]}]
                containers: [{name: app, image: 'mirror:5000/nginx:1', args: [-q]}]
                """));
  }

  @Test
  void aKindWithoutPodsHasImagesOnlyWhereAPredicateSaysSo() {
    ObjectNode custom =
        tree(
            "{apiVersion: a.example/v1, kind: Pod, metadata: {}, spec: {image: a, containers: [{image: b}]}}");
    override(
        custom,
        """
        imageOverrider: [{component: Tag, operator: replace, value: x},
          {predicate: {path: /spec/image}, component: Tag, operator: replace, value: z}]
        """);
    assertThat(custom.findValuesAsString("image")).containsExactly("a:z", "b");
  }

  @Test
  void aPatchMayAddToAnnotationsThatTheTemplateLacks() {
    override(
        pod, "plaintext: [{operator: add, path: /metadata/annotations/a.example~1b, value: c}]");
    assertThat(new KubeObject(pod).annotation("a.example/b")).isEqualTo("c");
  }

  @Test
  void applyingLeavesThePolicyAsItWas() {
    String spec =
        "{overriders: {plaintext: [{operator: add, path: /a, value: {b: 1}}, {operator: remove, path: /a/b}]}}";
    OverridePolicy policy = policy("", "p", spec);
    Overrides.apply(pod, cluster("m1", "{}"), List.of(policy));
    assertThat(policy).isEqualTo(policy("", "p", spec));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          plaintext: [{operator: replace, path: /data/none/a, value: 1}] | plaintext[0]: cannot replace /data/none/a: /data/none does not exist
          plaintext: [{operator: add, path: /data/text/a}] | plaintext[0]: cannot add /data/text/a: /data/text is neither an object nor a list
          plaintext: [{operator: remove, path: data}] | plaintext[0]: cannot remove data: a path must start with /
          plaintext: [{operator: add, path: /a}, {operator: replace, path: /metadata/name, value: b}] | plaintext[1]: /metadata/name identifies the object and may not change
          plaintext: [{operator: add, path: /metadata/namespace, value: b}] | plaintext[0]: /metadata/namespace identifies the object and may not change
          plaintext: [{operator: remove, path: /metadata}] | plaintext[0]: /metadata/name identifies the object and may not change
          plaintext: [{operator: replace, path: /kind, value: ConfigMap}] | plaintext[0]: /kind identifies the object and may not change
          plaintext: [{operator: remove, path: /apiVersion}] | plaintext[0]: /apiVersion identifies the object and may not change
          plaintext: [{operator: add, path: /metadata/labels/a, value: 1}] | plaintext[0]: /metadata/labels must stay a map of strings
          imageOverrider: [{predicate: {path: /data/text}, component: Tag, operator: remove}] | imageOverrider[0]: cannot change /data/text: it holds no valid image reference
          imageOverrider: [{predicate: {path: /data}, component: Tag, operator: remove}] | imageOverrider[0]: cannot change /data: it is not a string
          fieldOverrider: [{fieldPath: /data/text, json: [{subPath: /a, operator: remove}]}] | fieldOverrider[0]: cannot change /data/text: it holds no valid JSON (line 1)
          fieldOverrider: [{fieldPath: /data/text, yaml: [{subPath: /a, operator: remove}]}] | fieldOverrider[0]: cannot change /data/text: it holds no valid YAML (line 1)
          fieldOverrider: [{fieldPath: /data/yaml, yaml: [{subPath: /b, operator: remove}]}] | fieldOverrider[0]: cannot change /data/yaml: cannot remove /b: /b does not exist
          """)
  void aFailureNamesItsPlaceAndQuotesNoValue(String overriders, String message) {
    ObjectNode secret =
        tree(
            "{apiVersion: v1, kind: Secret, metadata: {name: a}, data: {text: '[hunter2', yaml: 'a: hunter2'}}");
    assertThatThrownBy(() -> override(secret, overriders))
        .isInstanceOf(OverrideException.class)
        .hasMessage("OverridePolicy shop/p, overrideRules[0]: " + message)
        .hasNoCause();
  }
}
