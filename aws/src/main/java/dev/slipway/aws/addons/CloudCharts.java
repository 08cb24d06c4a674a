package dev.slipway.aws.addons;

import dev.slipway.aws.boot.Boot;
import dev.slipway.aws.spec.AwsCluster;
import dev.slipway.cluster.blueprint.Images;
import dev.slipway.cluster.spec.ApiEndpoint;
import dev.slipway.components.stack.ChartSource;
import dev.slipway.core.json.Json;
import dev.slipway.core.yaml.Yaml;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The add-ons that call AWS.
 *
 * @param account the twelve digits of the cluster's
 */
record CloudCharts(AwsCluster cluster, String account) {
  private static final String HOST_NETWORK = "      hostNetwork: true";
  private static final String NAME = "app.kubernetes.io/name";

  /** The chart would also let it make a token for any service account, which it never needs. */
  private static final String CLOUD_CONTROLLERS_RIGHTS =
      """
      - {apiGroups: [''], resources: [nodes, nodes/status], verbs: ['*']}
      - {apiGroups: [''], resources: [services, services/status, persistentvolumes], verbs: [get, list, watch, patch, update]}
      - {apiGroups: [''], resources: [events], verbs: [create, patch, update]}
      - {apiGroups: [''], resources: [endpoints], verbs: [get, list, watch]}
      - {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [get, list, watch, create, update]}
      """;

  Addon cloudController() {
    String name = "aws-cloud-controller-manager";
    Login login = Login.of(cluster, account, name);
    ObjectNode values = Json.object().put("hostNetworking", true).put("serviceAccountName", name);
    image(values, "registry.k8s.io/provider-aws/cloud-controller-manager")
        .put("tag", pins().cloudControllerImage());
    values
        .putArray("args")
        .add("--v=2")
        .add("--cloud-provider=aws")
        .add("--cluster-name=" + cluster.name())
        .add("--allocate-node-cidrs=false")
        .add("--configure-cloud-routes=false");
    // It is the first to run: on nodes that are not Ready, and before Services work.
    values.putArray("tolerations").addObject().put("operator", "Exists");
    values.set("clusterRoleRules", Yaml.parse(CLOUD_CONTROLLERS_RIGHTS));
    ArrayNode variables = login.environment();
    ApiEndpoint api = Boot.endpoint(cluster);
    variables.addObject().put("name", "KUBERNETES_SERVICE_HOST").put("value", api.domain());
    variables
        .addObject()
        .put("name", "KUBERNETES_SERVICE_PORT")
        .put("value", Integer.toString(api.port()));
    variables.addObject().put("name", "AWS_REGION").put("value", cluster.region());
    values
        .set("env", variables)
        .set("extraVolumes", login.volumes())
        .set("extraVolumeMounts", login.mounts());
    return new Addon(
        "cloud-controller",
        name,
        new ChartSource.Published(
            "https://kubernetes.github.io/cloud-provider-aws", name, Pins.CLOUD_CONTROLLER_CHART),
        values,
        List.of());
  }

  Addon ebs() {
    String name = "aws-ebs-csi-driver";
    Login login = Login.of(cluster, account, "ebs-csi-controller-sa");
    Placement placement = login.placement(cluster);
    ObjectNode values = Json.object();
    placement
        .applyTo(values.putObject("controller"))
        .put("replicaCount", placement.replicas())
        .put("region", cluster.region())
        .put("k8sTagClusterId", cluster.name())
        .set("extraVolumeTags", Json.tree(volumeTags()))
        .set("env", login.environment())
        .set("volumes", login.volumes())
        .set("volumeMounts", login.mounts());
    values.putObject("node").put("enableWindows", false);
    values.putObject("helmTester").put("enabled", false);
    // Under kOps's name for it, which users' claims may hold.
    ObjectNode storage =
        values
            .putArray("storageClasses")
            .addObject()
            .put("name", "kops-csi-1-21")
            .put("allowVolumeExpansion", true);
    storage.putObject("annotations").put("storageclass.kubernetes.io/is-default-class", "true");
    storage.putObject("parameters").put("type", "gp3").put("encrypted", "true");
    image(values, "public.ecr.aws/ebs-csi-driver/" + name);
    new TreeMap<>(
            Map.of(
                "provisioner", "csi-provisioner",
                "attacher", "csi-attacher",
                "snapshotter", "csi-snapshotter",
                "resizer", "csi-resizer",
                "livenessProbe", "livenessprobe",
                "nodeDriverRegistrar", "csi-node-driver-registrar"))
        .forEach(
            (key, image) ->
                image(
                    values.withObject("/sidecars/" + key),
                    "public.ecr.aws/csi-components/" + image));
    var chart =
        new ChartSource.Published(
            "https://kubernetes-sigs.github.io/" + name, name, pins().ebsChart());
    return new Addon(
        "ebs-csi",
        name,
        login.usesHost()
            ? amended(chart, "controller.yaml", Map.of("      nodeSelector:", HOST_NETWORK))
            : chart,
        values,
        List.of(
            new Addon.Controller(
                "ebs-csi-controller",
                "/controller",
                "replicaCount",
                Map.of("app", "ebs-csi-controller", NAME, name),
                login.usesHost() ? 9808 : 0)));
  }

  /** Always on a control plane, where it is never what keeps a worker from going. */
  Addon autoscaler() {
    String name = "cluster-autoscaler";
    Login login = Login.of(cluster, account, name);
    ObjectNode values =
        Placement.onControlPlanes(cluster)
            .applyTo(Json.object())
            .put("fullnameOverride", name)
            .put("awsRegion", cluster.region())
            .put("hostNetwork", login.usesHost())
            .put("dnsPolicy", "Default")
            .set("extraEnv", Json.tree(login.variables()))
            .set("extraVolumes", login.volumes())
            .set("extraVolumeMounts", login.mounts());
    values.putObject("autoDiscovery").put("clusterName", cluster.name());
    values.putObject("updateStrategy").put("type", "Recreate");
    values.withObject("/rbac/serviceAccount").put("name", name);
    values.withObject("/resources/requests").put("cpu", "100m").put("memory", "300Mi");
    image(values, "registry.k8s.io/autoscaling/" + name).put("tag", pins().autoscalerImage());
    return new Addon(
        name,
        name,
        new ChartSource.Published(
            "https://kubernetes.github.io/autoscaler", name, Pins.AUTOSCALER_CHART),
        values,
        List.of(
            new Addon.Controller(
                name,
                "",
                "replicaCount",
                Map.of(NAME, "aws-" + name),
                login.usesHost() ? 8085 : 0)));
  }

  /** With a queue it runs on a control plane, since it may have to drain any worker. */
  Addon terminationHandler() {
    String name = "aws-node-termination-handler";
    ObjectNode values = Json.object().put("fullnameOverride", name);
    values.putObject("rbac").put("pspEnabled", false);
    values.withObject("/resources/requests").put("cpu", "50m").put("memory", "64Mi");
    image(values, "public.ecr.aws/aws-ec2/" + name);
    var chart =
        new ChartSource.Published(
            "oci://public.ecr.aws/aws-ec2/helm", name, Pins.TERMINATION_CHART);
    if (!cluster.addons().terminationQueue()) {
      return new Addon("termination-handler", name, chart, values, List.of());
    }
    Login login = Login.of(cluster, account, name);
    String domain = cluster.region().startsWith("cn-") ? "amazonaws.com.cn" : "amazonaws.com";
    Placement.onControlPlanes(cluster)
        .applyTo(values)
        .put("enableSqsTerminationDraining", true)
        .put(
            "queueURL",
            "https://sqs.%s.%s/%s/%s"
                .formatted(cluster.region(), domain, account, cluster.names().terminationQueue()))
        .put("awsRegion", cluster.region())
        .put("managedTag", cluster.names().terminationTag())
        .put("useProviderId", true)
        .set("extraEnv", login.environment())
        .putObject("strategy")
        .put("type", "Recreate");
    Map<String, String> additions =
        login.usesHost()
            ? Map.of("      nodeSelector:", HOST_NETWORK)
            : Map.of(
                "      nodeSelector:", "      volumes: " + login.volumes(),
                "          env:", "          volumeMounts: " + login.mounts());
    return new Addon(
        "termination-handler",
        name,
        amended(chart, "deployment.yaml", additions),
        values,
        List.of(
            new Addon.Controller(
                name, "", "replicas", Map.of(NAME, name), login.usesHost() ? 8080 : 0)));
  }

  /** The driver does not start with a key that it reserves. */
  private Map<String, String> volumeTags() {
    Map<String, String> tags = new TreeMap<>(cluster.tags());
    tags.keySet()
        .removeIf(key -> key.startsWith("kubernetes.io") || key.startsWith("ebs.csi.aws.com/"));
    return tags;
  }

  private static ChartSource amended(
      ChartSource.Published chart, String template, Map<String, String> additions) {
    return new ChartSource.Amended(chart, "templates/" + template, new TreeMap<>(additions));
  }

  private ObjectNode image(ObjectNode section, String upstream) {
    return section
        .putObject("image")
        .put("repository", Images.relocate(cluster.settings().registry(), upstream));
  }

  private Pins pins() {
    return new Pins(cluster.settings().kubernetes().version());
  }
}
