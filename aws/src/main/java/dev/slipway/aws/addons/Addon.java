package dev.slipway.aws.addons;

import dev.slipway.components.stack.ChartSource;
import dev.slipway.components.stack.Component;
import dev.slipway.components.stack.Unit;
import dev.slipway.core.json.Json;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * One add-on's chart, with our values for it.
 *
 * @param name of its component
 * @param controllers the Deployments that the chart makes
 */
record Addon(
    String name,
    String release,
    ChartSource chart,
    ObjectNode values,
    List<Controller> controllers) {
  static final String NAMESPACE = "kube-system";

  /**
   * Enough of a Deployment to tell where its pods can go, without the chart.
   *
   * @param section the pointer to its settings among the values
   * @param replicas the key of their number in there
   * @param hostPort 0 for none
   */
  record Controller(
      String name, String section, String replicas, Map<String, String> labels, int hostPort) {}

  /** With a user's values over ours. */
  Addon with(ObjectNode users) {
    return new Addon(name, release, chart, Json.overlay(values, users), controllers);
  }

  Component component(List<String> needs) {
    Unit unit = new Unit(new Key(NAMESPACE, release), chart, values, List.of());
    return new Component(name, needs, List.of(unit), List.of(), null);
  }

  List<KubeObject> sketches() {
    return controllers.stream().map(this::sketch).toList();
  }

  private KubeObject sketch(Controller controller) {
    JsonNode section = values.at(controller.section());
    ObjectNode deployment = Resource.DEPLOYMENTS.blank(new Key(NAMESPACE, controller.name()));
    deployment.withObject("/spec").set("replicas", section.path(controller.replicas()));
    JsonNode labels = Json.tree(new TreeMap<>(controller.labels()));
    deployment.withObject("/spec/template/metadata").set("labels", labels);
    ObjectNode pod = deployment.withObject("/spec/template/spec");
    Stream.of("nodeSelector", "tolerations", "affinity", "topologySpreadConstraints")
        .filter(section::hasNonNull)
        .forEach(key -> pod.set(key, section.get(key).deepCopy()));
    if (pod.get("nodeSelector") instanceof ObjectNode selector) {
      selector.removeNulls();
    }
    for (JsonNode rule : pod.path("topologySpreadConstraints")) {
      // Charts fill this in.
      if (rule instanceof ObjectNode spread && !spread.has("labelSelector")) {
        spread.putObject("labelSelector").set("matchLabels", labels);
      }
    }
    if (controller.hostPort() != 0) {
      pod.putArray("containers")
          .addObject()
          .putArray("ports")
          .addObject()
          .put("hostPort", controller.hostPort());
    }
    return new KubeObject(deployment);
  }
}
