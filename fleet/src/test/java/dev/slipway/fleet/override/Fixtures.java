package dev.slipway.fleet.override;

import dev.slipway.core.yaml.Yaml;
import dev.slipway.fleet.api.cluster.Cluster;
import dev.slipway.fleet.api.policy.OverridePolicy;
import dev.slipway.kube.object.KubeObject;
import java.util.List;
import tools.jackson.databind.node.ObjectNode;

/** Objects from YAML, for tests of overrides. */
final class Fixtures {
  private Fixtures() {}

  static ObjectNode tree(String yaml) {
    return (ObjectNode) Yaml.parse(yaml);
  }

  static Cluster cluster(String name, String labels) {
    return Cluster.of(
        new KubeObject(tree("metadata: {name: %s, labels: %s}".formatted(name, labels))));
  }

  static OverridePolicy policy(String namespace, String name, String spec) {
    return OverridePolicy.of(
        new KubeObject(
            tree(
                "{metadata: {namespace: '%s', name: %s}, spec: %s}"
                    .formatted(namespace, name, spec))));
  }

  /** Applies a policy with one rule, for all clusters. */
  static ObjectNode override(ObjectNode manifest, String overriders) {
    String spec = "{resourceSelectors: [{}], overrideRules: [{overriders: {" + overriders + "}}]}";
    Overrides.apply(manifest, cluster("m1", "{}"), List.of(policy("shop", "p", spec)));
    return manifest;
  }
}
