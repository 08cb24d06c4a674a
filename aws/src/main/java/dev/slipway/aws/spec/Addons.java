package dev.slipway.aws.spec;

import java.util.Locale;
import java.util.Map;
import tools.jackson.databind.node.ObjectNode;

/**
 * What is installed in the cluster beside the network plugin, which is among the node settings.
 *
 * @param values for each add-on that is on, the values that the file lays over those of its
 *     upstream Helm chart
 * @param terminationQueue whether the termination handler reads a queue, in place of each node's
 *     metadata service
 */
public record Addons(
    Map<Kind, ObjectNode> values, ObjectNode ciliumValues, boolean terminationQueue) {
  public enum Kind {
    CLOUD_CONTROLLER,
    EBS_CSI,
    CLUSTER_AUTOSCALER,
    TERMINATION_HANDLER,
    METRICS_SERVER,
    CERT_MANAGER,
    POD_IDENTITY_WEBHOOK;

    /** As in annotations and plans, such as {@code ebs-csi}. */
    public String word() {
      return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
  }

  public boolean has(Kind kind) {
    return values.containsKey(kind);
  }
}
