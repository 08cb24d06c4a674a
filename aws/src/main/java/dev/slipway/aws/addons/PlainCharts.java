package dev.slipway.aws.addons;

import dev.slipway.aws.spec.AwsCluster;
import dev.slipway.cluster.blueprint.Images;
import dev.slipway.cluster.spec.Version;
import dev.slipway.components.catalogue.Builder;
import dev.slipway.components.catalogue.Catalogue;
import dev.slipway.components.engine.Engine;
import dev.slipway.components.stack.ChartSource;
import dev.slipway.components.stack.Unit;
import dev.slipway.core.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.node.ObjectNode;

/** The add-ons that would be the same on any cloud. */
record PlainCharts(AwsCluster cluster) {
  private static final String NAME = "app.kubernetes.io/name";

  /** The catalogue's, placed on this cluster's nodes. */
  Addon metricsServer() {
    String name = "metrics-server";
    ObjectNode asked = Json.object();
    asked.withObject("/spec/metrics_server").put("enabled", true);
    Catalogue catalogue = Catalogue.builtIn();
    Unit unit =
        catalogue
            .resolve(catalogue.read(asked), Engine.offlineTarget(kubernetes()), Builder.OTHER)
            .components()
            .stream()
            .filter(component -> component.name().equals(name))
            .findFirst()
            .orElseThrow()
            .units()
            .getFirst();
    Placement placement = Placement.anywhere(cluster);
    ObjectNode values =
        placement.applyTo(unit.values().deepCopy()).put("replicas", placement.replicas());
    image(values, "registry.k8s.io/metrics-server/" + name);
    values
        .putArray("topologySpreadConstraints")
        .addObject()
        .put("maxSkew", 1)
        .put("topologyKey", "kubernetes.io/hostname")
        .put("whenUnsatisfiable", "ScheduleAnyway")
        .withObject("/labelSelector/matchLabels")
        .put(NAME, name);
    return new Addon(
        name,
        name,
        unit.source(),
        values,
        List.of(new Addon.Controller(name, "", "replicas", Map.of(NAME, name), 0)));
  }

  Addon certManager() {
    String name = "cert-manager";
    String version = new Pins(kubernetes()).certManagerChart();
    Placement placement = Placement.anywhere(cluster);
    ObjectNode values = Json.object();
    if (version.startsWith("v1.12.")) {
      values.put("installCRDs", true);
    } else {
      values.putObject("crds").put("enabled", true);
    }
    // The engine awaits the webhook's health itself.
    values.putObject("startupapicheck").put("enabled", false);
    image(placement.applyTo(values), "quay.io/jetstack/cert-manager-controller");
    image(values.putObject("acmesolver"), "quay.io/jetstack/cert-manager-acmesolver");
    List<Addon.Controller> controllers = new ArrayList<>();
    controllers.add(new Addon.Controller(name, "", "replicaCount", Map.of(NAME, name), 0));
    for (String part : List.of("cainjector", "webhook")) {
      image(placement.applyTo(values.putObject(part)), "quay.io/jetstack/cert-manager-" + part);
      controllers.add(
          new Addon.Controller(
              name + "-" + part, "/" + part, "replicaCount", Map.of(NAME, part), 0));
    }
    return new Addon(
        name,
        name,
        new ChartSource.Published("https://charts.jetstack.io", name, version),
        values,
        controllers);
  }

  private void image(ObjectNode section, String upstream) {
    section
        .putObject("image")
        .put("repository", Images.relocate(cluster.settings().registry(), upstream));
  }

  private Version kubernetes() {
    return cluster.settings().kubernetes().version();
  }
}
