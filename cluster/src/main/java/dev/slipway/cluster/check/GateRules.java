package dev.slipway.cluster.check;

import dev.slipway.cluster.spec.Kubernetes;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Feature gates, wherever a file can set them. */
final class GateRules {
  static final String FLAG = "feature-gates";
  private static final Catalogue GATES = Catalogue.gates();
  private static final String INVALID = "feature-gate-invalid";

  /**
   * The spellings are Go's. The API server takes a component in front, of which kube is its own.
   */
  private static final Pattern SETTING =
      Pattern.compile(
          "\\s*(?:kube:)?(\\w+)\\s*=\\s*(?:(1|t|T|true|True|TRUE)|0|f|F|false|False|FALSE)\\s*");

  private final Review review;
  private final Kubernetes kubernetes;

  GateRules(Review review) {
    this.review = review;
    kubernetes = review.spec().kubernetes();
  }

  void check() {
    if (!VersionRules.isSupported(kubernetes.version())) {
      return;
    }
    new TreeMap<>(kubernetes.featureGates())
        .forEach((name, on) -> gate("kubernetes.featureGates." + name, name, on));
    configuration(
        "kubernetes.kubeletConfiguration.featureGates", kubernetes.kubeletConfiguration());
    configuration(
        "kubernetes.kubeProxyConfiguration.featureGates", kubernetes.kubeProxyConfiguration());
    Program.of(kubernetes).forEach(program -> program.eachFlag(this::flag));
  }

  private void configuration(String path, ObjectNode configuration) {
    JsonNode gates = configuration.path("featureGates");
    if (!gates.isObject() && !gates.isMissingNode() && !gates.isNull()) {
      review.error(path, INVALID, "featureGates is not a map.", "Write it like {SomeGate: true}.");
    }
    for (Map.Entry<String, JsonNode> entry : gates.properties()) {
      String name = entry.getKey();
      if (entry.getValue().isBoolean()) {
        gate(path + "." + name, name, entry.getValue().booleanValue());
      } else {
        review.error(
            path + "." + name,
            INVALID,
            "The feature gate " + name + " is neither true nor false.",
            "Write true or false, without quotes.");
      }
    }
  }

  private void flag(String path, Kubernetes.Flag flag) {
    if (!flag.name().equals(FLAG)) {
      return;
    }
    for (String setting : flag.value().split(",", -1)) {
      Matcher parts = SETTING.matcher(setting);
      if (parts.matches()) {
        gate(path, parts.group(1), parts.group(2) != null);
      } else if (!setting.isEmpty()) {
        review.error(
            path,
            INVALID,
            "'%s' does not set a feature gate to true or false.".formatted(setting),
            "Write it like feature-gates=SomeGate=true,OtherGate=false.");
      }
    }
  }

  private void gate(String path, String name, boolean on) {
    int minor = kubernetes.version().minor();
    GATES
        .check(review, path, name)
        .filter(life -> life.locked().surelyBy(minor) && life.lockedValue() != on)
        .ifPresent(
            life ->
                Catalogue.refuse(
                    review,
                    path,
                    "feature-gate-locked",
                    "The feature gate %s was locked to %s %s, and Kubernetes 1.%d does not start with it set to %s."
                        .formatted(name, !on, life.locked(), minor, on),
                    "Remove it."));
  }
}
