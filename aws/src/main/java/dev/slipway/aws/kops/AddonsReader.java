package dev.slipway.aws.kops;

import dev.slipway.aws.spec.Addons;
import dev.slipway.core.yaml.Field;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/** Reads the add-ons, and their settings as values of their charts. */
final class AddonsReader {
  private AddonsReader() {}

  static Addons read(Field spec) {
    Map<Addons.Kind, ObjectNode> values = new EnumMap<>(Addons.Kind.class);
    values.put(
        Addons.Kind.CLOUD_CONTROLLER,
        Table.read("cloudControllerManager", spec.get("cloudControllerManager")).values());
    Field cloud = spec.get("cloudConfig");
    Table.read("cloudConfig", cloud);
    managed(cloud, "awsEBSCSIDriver", true).ifPresent(it -> values.put(Addons.Kind.EBS_CSI, it));
    managed(spec, "certManager", false).ifPresent(it -> values.put(Addons.Kind.CERT_MANAGER, it));
    enabled(spec, "clusterAutoscaler", false)
        .ifPresent(it -> values.put(Addons.Kind.CLUSTER_AUTOSCALER, it));
    enabled(spec, "metricsServer", false)
        .ifPresent(it -> values.put(Addons.Kind.METRICS_SERVER, it));
    enabled(spec, "nodeTerminationHandler", true)
        .ifPresent(it -> values.put(Addons.Kind.TERMINATION_HANDLER, it));
    enabled(spec, "podIdentityWebhook", false)
        .ifPresent(it -> values.put(Addons.Kind.POD_IDENTITY_WEBHOOK, it));
    if (values.containsKey(Addons.Kind.POD_IDENTITY_WEBHOOK)
        && !spec.get("certManager").get("enabled").isTrue()) {
      spec.get("podIdentityWebhook")
          .error(
              "addon-needs-other",
              "The webhook gets its certificate from cert-manager, which is off.",
              "Set certManager.enabled to true.");
    }
    boolean queue =
        spec.get("nodeTerminationHandler").get("enableSQSTerminationDraining").bool().orElse(true);
    externalDns(spec.get("externalDns"));
    return new Addons(
        values,
        NetworkReader.ciliumValues(spec.get("networking").get("cilium")),
        queue && values.containsKey(Addons.Kind.TERMINATION_HANDLER));
  }

  private static Optional<ObjectNode> enabled(Field parent, String key, boolean usually) {
    return Table.ifEnabled(key, parent.get(key), usually).map(Table::values);
  }

  /** The user may install these by other means. */
  private static Optional<ObjectNode> managed(Field parent, String key, boolean usually) {
    Field addon = parent.get(key);
    if (addon.get("managed").bool().orElse(true)) {
      return enabled(parent, key, usually);
    }
    var _ = addon.get("enabled").bool();
    Table.skip(key, addon);
    return Optional.empty();
  }

  private static void externalDns(Field dns) {
    Table.read("externalDns", dns);
    Field provider = dns.get("provider");
    if (!provider.choice("none", "none", "dns-controller", "external-dns").equals("none")) {
      Unbuilt.lacks(
          provider,
          "Remove it. Slipway writes the API's record itself; for Services and Ingresses, install external-dns.");
    }
  }
}
