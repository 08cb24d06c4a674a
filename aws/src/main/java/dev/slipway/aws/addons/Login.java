package dev.slipway.aws.addons;

import dev.slipway.aws.spec.AwsCluster;
import dev.slipway.aws.spec.Irsa;
import dev.slipway.cluster.blueprint.Addresses;
import dev.slipway.cluster.spec.ClusterSpec;
import dev.slipway.core.json.Json;
import dev.slipway.core.text.Secret;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import tools.jackson.databind.node.ArrayNode;

/**
 * How an add-on proves to AWS who it is: by a role of its own, or else by the control plane's. That
 * takes the host's network, since the metadata service does not answer other pods.
 *
 * @param role the ARN of its own; "" for none
 * @param proxy the variables by which it finds the way to AWS
 */
record Login(String role, String audience, Map<String, String> proxy) {
  private static final String VOLUME = "aws-token";
  private static final String FOLDER = "/var/run/secrets/amazonaws.com";

  static Login of(AwsCluster cluster, String account, String serviceAccount) {
    Irsa irsa = cluster.irsa();
    if (irsa == null || !cluster.iam().addonsUseIrsa()) {
      return new Login("", "", proxy(cluster));
    }
    return new Login(
        "arn:%s:iam::%s:role/%s"
            .formatted(
                cluster.partition(),
                account,
                cluster.names().serviceAccountRole(Addon.NAMESPACE, serviceAccount)),
        irsa.audiences().isEmpty() ? "amazonaws.com" : irsa.audiences().getFirst(),
        proxy(cluster));
  }

  private static Map<String, String> proxy(AwsCluster cluster) {
    ClusterSpec spec = PlannedNodes.in(cluster, cluster.settings());
    Secret url = spec.registry().proxy().https();
    List<String> direct = new ArrayList<>(new Addresses(spec).noProxy());
    // The planned nodes' names are made up, and change with the groups' sizes.
    spec.hosts().forEach(host -> direct.remove(host.name()));
    return url.isSet()
        ? Map.of("HTTPS_PROXY", url.reveal(), "NO_PROXY", String.join(",", direct))
        : Map.of();
  }

  boolean usesHost() {
    return role.isEmpty();
  }

  Placement placement(AwsCluster cluster) {
    return usesHost() ? Placement.onControlPlanes(cluster) : Placement.anywhere(cluster);
  }

  Map<String, String> variables() {
    Map<String, String> variables = new TreeMap<>(proxy);
    if (!usesHost()) {
      variables.put("AWS_ROLE_ARN", role);
      variables.put("AWS_WEB_IDENTITY_TOKEN_FILE", FOLDER + "/token");
      variables.put("AWS_STS_REGIONAL_ENDPOINTS", "regional");
    }
    return variables;
  }

  /** The variables, as a container lists them. */
  ArrayNode environment() {
    ArrayNode list = Json.array();
    variables().forEach((name, value) -> list.addObject().put("name", name).put("value", value));
    return list;
  }

  ArrayNode volumes() {
    ArrayNode list = Json.array();
    if (!usesHost()) {
      list.addObject()
          .put("name", VOLUME)
          .putObject("projected")
          .putArray("sources")
          .addObject()
          .putObject("serviceAccountToken")
          .put("audience", audience)
          .put("expirationSeconds", 86_400)
          .put("path", "token");
    }
    return list;
  }

  ArrayNode mounts() {
    ArrayNode list = Json.array();
    if (!usesHost()) {
      list.addObject().put("name", VOLUME).put("mountPath", FOLDER).put("readOnly", true);
    }
    return list;
  }
}
