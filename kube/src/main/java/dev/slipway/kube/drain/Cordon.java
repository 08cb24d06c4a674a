package dev.slipway.kube.drain;

import dev.slipway.core.json.Json;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import tools.jackson.databind.node.ObjectNode;

/**
 * Keeps new pods off a node. A cordon of ours says so on the Node, and only such a one is lifted.
 */
public final class Cordon {
  private static final String MARK = "slipway.dev/cordoned";

  private Cordon() {}

  public static boolean isOurs(KubeObject node) {
    return isSet(node) && !node.annotation(MARK).isEmpty();
  }

  public static void set(KubeClient client, KubeObject node) {
    if (!isSet(node)) {
      ObjectNode patch = Json.object();
      patch.withObject("/metadata/annotations").put(MARK, "v1");
      patch.putObject("spec").put("unschedulable", true);
      client.merge(Resource.NODES, node.key(), patch);
    }
  }

  public static void lift(KubeClient client, KubeObject node) {
    if (isOurs(node)) {
      ObjectNode patch = Json.object();
      patch.withObject("/metadata/annotations").putNull(MARK);
      patch.putObject("spec").putNull("unschedulable");
      client.merge(Resource.NODES, node.key(), patch);
    }
  }

  private static boolean isSet(KubeObject node) {
    return Json.isTrue(node.spec().path("unschedulable"));
  }
}
