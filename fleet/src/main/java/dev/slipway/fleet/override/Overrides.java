package dev.slipway.fleet.override;

import dev.slipway.fleet.api.cluster.Cluster;
import dev.slipway.fleet.api.policy.ClusterAffinity;
import dev.slipway.fleet.api.policy.OverridePolicy;
import dev.slipway.fleet.api.policy.OverrideSpec;
import dev.slipway.fleet.api.policy.Overriders;
import dev.slipway.fleet.api.policy.ResourceSelector.Match;
import dev.slipway.kube.object.KubeObject;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiConsumer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Finds the override policies for a template, and applies them. */
public final class Overrides {
  private static final List<String> IDENTITY =
      List.of("/apiVersion", "/kind", "/metadata/name", "/metadata/namespace");

  /** A rule that targeted the cluster. */
  public record Applied(OverridePolicy policy, Overriders overriders) {}

  private Overrides() {}

  /**
   * The policies that select the template, in the order in which they apply. The later one wins, so
   * the narrower scope and the closer match come last.
   */
  public static List<OverridePolicy> matching(KubeObject template, List<OverridePolicy> policies) {
    return policies.stream()
        .filter(policy -> match(policy, template) != Match.NONE)
        .sorted(
            Comparator.comparing((OverridePolicy policy) -> !policy.clusterWide())
                .thenComparing(policy -> match(policy, template))
                .thenComparing(policy -> policy.object().name()))
        .toList();
  }

  private static Match match(OverridePolicy policy, KubeObject template) {
    if (!policy.clusterWide() && !policy.object().namespace().equals(template.namespace())) {
      return Match.NONE;
    }
    return policy.spec().resourceSelectors().stream()
        .map(selector -> selector.match(template))
        .max(Comparator.naturalOrder())
        .orElse(Match.KIND);
  }

  /**
   * Changes the manifest in place.
   *
   * @throws OverrideException if a rule cannot be applied; the manifest is then half changed
   */
  public static List<Applied> apply(
      ObjectNode manifest, Cluster cluster, List<OverridePolicy> matching) {
    List<Applied> applied = new ArrayList<>();
    for (OverridePolicy policy : matching) {
      List<OverrideSpec.Rule> rules = policy.spec().allRules();
      for (int i = 0; i < rules.size(); i++) {
        ClusterAffinity target = rules.get(i).targetCluster();
        Overriders overriders = rules.get(i).overriders();
        if (target == null || target.matches(cluster)) {
          OverrideException.naming(describe(policy, i), () -> run(manifest, overriders));
          applied.add(new Applied(policy, overriders));
        }
      }
    }
    return List.copyOf(applied);
  }

  private static String describe(OverridePolicy policy, int rule) {
    return (policy.clusterWide() ? "ClusterOverridePolicy " : "OverridePolicy ")
        + policy.object().key()
        + (policy.spec().resourceSelectors().isEmpty()
            ? " (which has no resourceSelectors, so selects everything)"
            : "")
        + (policy.spec().overrideRules().isEmpty()
            ? ", overriders"
            : ", overrideRules[" + rule + "]");
  }

  private static void run(ObjectNode manifest, Overriders rule) {
    each(manifest, "imageOverrider", rule.imageOverrider(), Containers::overrideImages);
    each(manifest, "commandOverrider", rule.commandOverrider(), Containers::overrideCommand);
    each(manifest, "argsOverrider", rule.argsOverrider(), Containers::overrideArgs);
    each(manifest, "labelsOverrider", rule.labelsOverrider(), Metadata::overrideLabels);
    each(
        manifest,
        "annotationsOverrider",
        rule.annotationsOverrider(),
        Metadata::overrideAnnotations);
    each(manifest, "fieldOverrider", rule.fieldOverrider(), EmbeddedDocuments::override);
    each(manifest, "plaintext", rule.plaintext(), Overrides::patch);
  }

  private static <T> void each(
      ObjectNode manifest, String name, List<T> overriders, BiConsumer<ObjectNode, T> action) {
    for (int i = 0; i < overriders.size(); i++) {
      T overrider = overriders.get(i);
      OverrideException.naming(
          name + "[" + i + "]",
          () -> keepingIdentity(manifest, () -> action.accept(manifest, overrider)));
    }
  }

  /** Under another name, a copy could be neither found nor deleted again. */
  private static void keepingIdentity(ObjectNode manifest, Runnable change) {
    List<JsonNode> before = IDENTITY.stream().map(manifest::at).toList();
    change.run();
    for (int i = 0; i < IDENTITY.size(); i++) {
      if (!manifest.at(IDENTITY.get(i)).equals(before.get(i))) {
        throw new OverrideException(IDENTITY.get(i) + " identifies the object and may not change");
      }
    }
  }

  private static void patch(ObjectNode manifest, Overriders.Plaintext patch) {
    Metadata.withBothMaps(
        manifest, () -> JsonPatch.apply(manifest, patch.operator(), patch.path(), patch.value()));
  }
}
