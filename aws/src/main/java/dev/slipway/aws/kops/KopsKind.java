package dev.slipway.aws.kops;

import dev.slipway.core.json.Json;
import tools.jackson.databind.JsonNode;

/** What a document is to kOps. */
public enum KopsKind {
  CLUSTER,
  INSTANCE_GROUP,
  SSH_CREDENTIAL,
  SCHEDULER,
  /** Another of kOps's kinds, such as a Keyset. */
  OTHER,
  FOREIGN;

  /** The label by which the other documents name their Cluster. */
  public static final String CLUSTER_LABEL = "kops.k8s.io/cluster";

  public static KopsKind of(JsonNode root) {
    String kind = Json.text(root.path("kind")).strip();
    String version = Json.text(root.path("apiVersion")).strip();
    if (kind.equals("KubeSchedulerConfiguration")) {
      return SCHEDULER;
    }
    boolean ours =
        version.matches("(?i)kops\\b.*")
            || kind.equals("InstanceGroup")
            || (kind.equals("Cluster") && root.path("spec").has("etcdClusters"));
    if (!ours) {
      return FOREIGN;
    }
    return switch (kind) {
      case "Cluster" -> CLUSTER;
      case "InstanceGroup" -> INSTANCE_GROUP;
      case "SSHCredential" -> SSH_CREDENTIAL;
      default -> OTHER;
    };
  }
}
