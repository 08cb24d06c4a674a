package dev.slipway.fleet.template;

import dev.slipway.core.json.Json;
import dev.slipway.fleet.api.common.LabelSelector;
import dev.slipway.fleet.api.common.Requirement;
import dev.slipway.fleet.api.policy.ResourceSelector;
import dev.slipway.kube.object.Kind;
import dev.slipway.kube.object.KubeObject;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** Random templates and selectors, from so few words that they often meet. */
public final class Selections {
  private static final List<Kind> KINDS =
      List.of(
          new Kind("apps/v1", "Deployment"),
          new Kind("apps/v1beta1", "Deployment"),
          new Kind("example.com/v1", "Deployment"),
          new Kind("v1", "Service"));
  private static final List<String> LABELS = List.of("app", "env", "tier");
  private static final List<String> VALUES = List.of("", "a", "b");

  private Selections() {}

  public static KubeObject template(Random random) {
    Kind kind = any(random, KINDS);
    ObjectNode template =
        Json.object().put("apiVersion", kind.apiVersion()).put("kind", kind.name());
    template
        .putObject("metadata")
        .put("namespace", namespace(random))
        .put("name", name(random))
        .set("labels", Json.tree(labels(random, 2)));
    return new KubeObject(template);
  }

  /** Reads as a policy of either sort. */
  public static KubeObject policy(Random random, int fewestSelectors) {
    ObjectNode policy = Json.object();
    String namespace = namespace(random);
    String name = name(random);
    policy
        .putObject("metadata")
        .put("namespace", namespace)
        .put("name", name)
        .put("uid", namespace + "/" + name);
    policy
        .putObject("spec")
        .put("priority", random.nextInt(2))
        .put("preemption", any(random, List.of("Always", "Never")))
        .set(
            "resourceSelectors",
            Json.tree(
                Stream.generate(() -> selector(random))
                    .limit(random.nextInt(fewestSelectors, 5))
                    .toList()));
    return new KubeObject(policy);
  }

  static ResourceSelector selector(Random random) {
    Kind kind = any(random, KINDS);
    LabelSelector labels =
        new LabelSelector(
            labels(random, 4),
            Stream.generate(() -> requirement(random)).limit(random.nextInt(3)).toList());
    return new ResourceSelector(
        kind.apiVersion(),
        kind.name(),
        random.nextInt(4) == 0 ? namespace(random) : "",
        random.nextInt(4) == 0 ? name(random) : "",
        random.nextInt(5) == 0 ? null : labels);
  }

  static String namespace(Random random) {
    return any(random, List.of("", "shop", "bank"));
  }

  private static String name(Random random) {
    return "n" + random.nextInt(6);
  }

  private static Requirement requirement(Random random) {
    String operator = any(random, List.of("In", "NotIn", "Exists", "DoesNotExist"));
    return new Requirement(
        any(random, LABELS),
        operator,
        operator.endsWith("In") ? List.of(any(random, VALUES), any(random, VALUES)) : List.of());
  }

  private static Map<String, String> labels(Random random, int oneIn) {
    Map<String, String> labels = new TreeMap<>();
    LABELS.stream()
        .filter(_ -> random.nextInt(oneIn) == 0)
        .forEach(label -> labels.put(label, any(random, VALUES)));
    return labels;
  }

  private static <T> T any(Random random, List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
