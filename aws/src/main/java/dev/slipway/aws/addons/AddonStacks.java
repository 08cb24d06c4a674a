package dev.slipway.aws.addons;

import dev.slipway.aws.spec.Addons;
import dev.slipway.aws.spec.AwsCluster;
import dev.slipway.cluster.blueprint.Blueprint;
import dev.slipway.components.chart.ChartInstall;
import dev.slipway.components.network.NetworkCharts;
import dev.slipway.components.stack.Component;
import dev.slipway.components.stack.Stack;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.json.Json;
import dev.slipway.doctor.fit.Rehearsal;
import dev.slipway.kube.object.KubeObject;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A cluster's add-ons, as stacks for the components engine. Pure.
 *
 * <p>The file turns one off, or lays values over its chart's, by an annotation of the Cluster such
 * as {@code addons.slipway.dev/cloud-controller: "off"}; see docs/aws.md.
 *
 * @param first the cloud controller, without which every node keeps a taint that stops the others
 * @param rest those that need the pod network
 */
public record AddonStacks(Stack first, Stack rest) {
  /** An account's number, where the real one has no bearing. */
  private static final String ANY_ACCOUNT = "000000000000";

  /** Of the cluster in the account with these twelve digits. */
  public static AddonStacks of(AwsCluster cluster, String account) {
    List<Component> first = new ArrayList<>();
    List<Component> rest = new ArrayList<>();
    addons(cluster, account)
        .forEach(
            (kind, addon) ->
                (kind == Addons.Kind.CLOUD_CONTROLLER ? first : rest)
                    .add(addon.component(needs(kind, cluster))));
    return new AddonStacks(
        new Stack("cloud-controller", List.copyOf(first)),
        new Stack("aws-addons", List.copyOf(rest)));
  }

  /** The network plugin's chart, with the file's values; empty for a plugin that has none. */
  public static Optional<ChartInstall> network(AwsCluster cluster, Blueprint blueprint) {
    return NetworkCharts.of(blueprint)
        .map(
            it ->
                new ChartInstall(
                    it.chart(),
                    it.release(),
                    Json.overlay(it.values(), cluster.addons().ciliumValues()),
                    it.images(),
                    it.helm()));
  }

  /** Whether every controller's pods find a place on the file's nodes. It needs no chart. */
  public static List<Finding> check(AwsCluster cluster) {
    List<KubeObject> nodes = PlannedNodes.of(cluster);
    Stream<Finding> misfits =
        addons(cluster, ANY_ACCOUNT).values().stream()
            .flatMap(
                addon ->
                    Rehearsal.of(nodes, List.of(), addon.sketches()).stream()
                        .map(
                            found ->
                                cluster
                                    .origins()
                                    .place(reworded(found, addon), "addons." + addon.name())));
    return Stream.concat(misfits, portClash(cluster).stream()).toList();
  }

  private static Optional<Finding> portClash(AwsCluster cluster) {
    return Optional.ofNullable(cluster.addons().values().get(Addons.Kind.EBS_CSI))
        .filter(
            values ->
                Json.isTrue(values.at("/node/hostNetwork"))
                    && Login.of(cluster, ANY_ACCOUNT, "").usesHost())
        .map(
            _ ->
                cluster
                    .origins()
                    .place(
                        Finding.error(
                                "addon-port-clash",
                                "ebs-csi",
                                "On a control plane, the EBS driver's controller and its node plugin would both want the host's port 9808.",
                                "Turn the driver's hostNetwork off, or give the controller a role of its own with iam.useServiceAccountExternalPermissions.")
                            .asJudgement(),
                        "addons.ebs-csi"));
  }

  /** The user may have installed cert-manager by other means. */
  private static List<String> needs(Addons.Kind kind, AwsCluster cluster) {
    Addons.Kind issuer = Addons.Kind.CERT_MANAGER;
    return kind == Addons.Kind.POD_IDENTITY_WEBHOOK && cluster.addons().has(issuer)
        ? List.of(issuer.word())
        : List.of();
  }

  private static Finding reworded(Finding found, Addon addon) {
    return Finding.error(
            found.code(),
            found.subject(),
            found.message(),
            "Raise a group's minSize, or take out of the values for %s what asks for more nodes."
                .formatted(addon.name()))
        .asJudgement();
  }

  private static Map<Addons.Kind, Addon> addons(AwsCluster cluster, String account) {
    CloudCharts cloud = new CloudCharts(cluster, account);
    PlainCharts plain = new PlainCharts(cluster);
    Map<Addons.Kind, Addon> addons = new EnumMap<>(Addons.Kind.class);
    cluster
        .addons()
        .values()
        .forEach(
            (kind, values) -> {
              Addon ours =
                  switch (kind) {
                    case CLOUD_CONTROLLER -> cloud.cloudController();
                    case EBS_CSI -> cloud.ebs();
                    case CLUSTER_AUTOSCALER -> cloud.autoscaler();
                    case TERMINATION_HANDLER -> cloud.terminationHandler();
                    case METRICS_SERVER -> plain.metricsServer();
                    case CERT_MANAGER -> plain.certManager();
                    case POD_IDENTITY_WEBHOOK ->
                        new IdentityWebhook(cluster, account).addon(values);
                  };
              addons.put(kind, ours.with(values));
            });
    return addons;
  }
}
