package dev.slipway.aws.addons;

import dev.slipway.aws.spec.AwsCluster;
import dev.slipway.aws.spec.Iam;
import dev.slipway.aws.spec.Irsa;
import dev.slipway.cluster.blueprint.Images;
import dev.slipway.components.stack.ChartSource;
import dev.slipway.core.json.Json;
import dev.slipway.core.text.Resources;
import dev.slipway.core.yaml.Yaml;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/**
 * AWS's webhook that gives pods the token and the role of their service account. It has no chart.
 *
 * @param account the twelve digits of the cluster's
 */
record IdentityWebhook(AwsCluster cluster, String account) {
  static final String NAME = "pod-identity-webhook";
  private static final String IMAGE = "docker.io/amazon/amazon-eks-pod-identity-webhook:v0.5.7";

  /**
   * @param users may set the replicas, and where they run
   */
  Addon addon(ObjectNode users) {
    Placement placement = Placement.anywhere(cluster);
    ObjectNode values =
        Json.overlay(placement.applyTo(Json.object()).put("replicas", placement.replicas()), users);
    List<ObjectNode> objects =
        Yaml.parseAll(Resources.text(IdentityWebhook.class, NAME + ".yaml")).stream()
            .map(ObjectNode.class::cast)
            .toList();
    for (ObjectNode object : objects) {
      switch (Json.text(object.path("kind"))) {
        case "ConfigMap" -> object.putObject("data").put("config", roles().toString());
        case "Deployment" -> complete(object, values);
        default -> {}
      }
    }
    return new Addon(
        NAME,
        NAME,
        new ChartSource.Objects(objects),
        values,
        List.of(new Addon.Controller(NAME, "", "replicas", Map.of("app", NAME), 0)));
  }

  private void complete(ObjectNode deployment, ObjectNode values) {
    deployment.withObject("/spec").set("replicas", values.get("replicas"));
    ObjectNode pod = deployment.withObject("/spec/template/spec");
    Stream.of("nodeSelector", "tolerations", "affinity")
        .filter(values::hasNonNull)
        .forEach(key -> pod.set(key, values.get(key)));
    pod.withObject("/containers/0")
        .put("image", Images.relocate(cluster.settings().registry(), IMAGE))
        .withArrayProperty("command")
        .add("--token-audience=" + audience())
        .add("--aws-default-region=" + cluster.region());
  }

  private ObjectNode roles() {
    ObjectNode roles = Json.object();
    for (Iam.ServiceAccount each : cluster.iam().serviceAccounts()) {
      roles
          .putObject(each.namespace() + "/" + each.name())
          .put(
              "RoleARN",
              "arn:%s:iam::%s:role/%s"
                  .formatted(
                      cluster.partition(),
                      account,
                      cluster.names().serviceAccountRole(each.namespace(), each.name())))
          .put("Audience", audience())
          .put("UseRegionalSTS", true)
          .put("TokenExpiration", 86_400);
    }
    return roles;
  }

  private String audience() {
    Irsa irsa = cluster.irsa();
    return irsa == null || irsa.audiences().isEmpty()
        ? "sts.amazonaws.com"
        : irsa.audiences().getFirst();
  }
}
