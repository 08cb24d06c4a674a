package dev.slipway.hosts.kubekey;

import dev.slipway.core.json.Json;
import java.util.Locale;
import tools.jackson.databind.JsonNode;

/** What a document is. */
public enum Kind {
  CLUSTER,
  INVENTORY,
  CONFIG,
  KUBESPHERE,
  /** The ConfigMap that held the settings of KubeSphere 2. */
  KUBESPHERE_2,
  /** Another of KubeKey's kinds, such as a Manifest. */
  OTHER_KUBEKEY,
  FOREIGN;

  /** Other programs have a Cluster and a Config too. KubeKey itself never reads apiVersion. */
  public static Kind of(JsonNode root) {
    String group = Json.text(value(root, "apiVersion")).strip().toLowerCase(Locale.ROOT);
    String kind = Json.text(value(root, "kind")).strip().toLowerCase(Locale.ROOT);
    boolean ours =
        group.startsWith("kubekey.") || value(value(root, "spec"), "roleGroups").isObject();
    boolean installer = Json.text(value(value(root, "metadata"), "name")).equals("ks-installer");
    return switch (kind) {
      case "cluster" -> ours || group.isEmpty() ? CLUSTER : FOREIGN;
      case "inventory" -> ours ? INVENTORY : FOREIGN;
      case "config" -> ours ? CONFIG : FOREIGN;
      case "clusterconfiguration" -> group.startsWith("kubeadm.") ? FOREIGN : KUBESPHERE;
      case "configmap" -> installer ? KUBESPHERE_2 : FOREIGN;
      default -> ours ? OTHER_KUBEKEY : FOREIGN;
    };
  }

  static JsonNode value(JsonNode map, String key) {
    return map.path(
        map.propertyNames().stream().filter(key::equalsIgnoreCase).findFirst().orElse(key));
  }
}
