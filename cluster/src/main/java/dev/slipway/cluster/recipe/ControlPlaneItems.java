package dev.slipway.cluster.recipe;

import dev.slipway.cluster.blueprint.Blueprint;
import dev.slipway.cluster.config.AuditPolicy;
import dev.slipway.cluster.config.KubeVip;
import dev.slipway.cluster.config.KubeadmConfig;
import dev.slipway.cluster.spec.Etcd;
import dev.slipway.core.text.Sha256;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * A control plane's certificates, kubeconfigs and static pods. All control planes make theirs at
 * once.
 */
final class ControlPlaneItems {
  private static final String FUNCTIONS = Sh.resource("control-plane.sh");
  private static final String SIDE_CONFIG = "/etc/slipway/kubeadm-etcd.yaml";
  private static final List<String> PROGRAMS =
      List.of("kube-apiserver", "kube-controller-manager", "kube-scheduler");

  private ControlPlaneItems() {}

  static Item of(Blueprint blueprint, Node node, KubeadmFile config) {
    Etcd.Type etcd = blueprint.spec().etcd().type();
    List<String> kubeconfigs = new ArrayList<>(List.of("admin", "controller-manager", "scheduler"));
    if (blueprint.spec().kubernetes().version().atLeast(1, 29)) {
      kubeconfigs.add("super-admin");
    }
    List<String> pods =
        etcd == Etcd.Type.STACKED
            ? Stream.concat(Stream.of("etcd"), PROGRAMS.stream()).toList()
            : PROGRAMS;
    String stamp = Sha256.of(config.part("ClusterConfiguration"));

    List<String> probe = new ArrayList<>(List.of("[[ -s /etc/kubernetes/pki/apiserver.crt ]]"));
    kubeconfigs.forEach(name -> probe.add("[[ -s /etc/kubernetes/%s.conf ]]".formatted(name)));
    pods.forEach(pod -> probe.add("is_stamped " + pod + " " + stamp));

    List<String> action =
        new ArrayList<>(
            List.of(
                FUNCTIONS,
                "issue_certificates %s %s"
                    .formatted(KubeadmConfig.PATH, etcd.name().toLowerCase(Locale.ROOT))));
    kubeconfigs.forEach(
        name ->
            action.add(
                "remake %s kubeconfig %2$s /etc/kubernetes/%2$s.conf"
                    .formatted(KubeadmConfig.PATH, name)));
    if (blueprint.spec().kubernetes().audit()) {
      action.add(NodeFile.secret(AuditPolicy.PATH, AuditPolicy.text()).write());
    }
    action.addAll(forEtcd(blueprint, node));
    action.add("replace_pod kube-apiserver phase " + KubeadmConfig.PATH + " control-plane all");
    pods.forEach(pod -> action.add("stamp " + pod + " " + stamp));

    return Item.of(
        Recipe.CONTROL_PLANE,
        "Set up the control plane",
        Sh.lines(FUNCTIONS, Sh.all(probe.toArray(String[]::new))),
        String.join("\n", action));
  }

  static Item kubeVip(Blueprint blueprint) {
    return Items.files(
            Recipe.KUBE_VIP,
            "Set up kube-vip",
            NodeFile.secret("/etc/kubernetes/manifests/kube-vip.yaml", KubeVip.manifest(blueprint)))
        .after(Recipe.CONTROL_PLANE);
  }

  private static List<String> forEtcd(Blueprint blueprint, Node node) {
    return switch (blueprint.spec().etcd().type()) {
      case STACKED ->
          List.of(
              NodeFile.plain(SIDE_CONFIG, KubeadmConfig.renderForEtcd(blueprint, node)).write(),
              "replace_pod etcd phase " + SIDE_CONFIG + " etcd local");
      case SERVICE ->
          List.of(
              NodeFile.plain(SIDE_CONFIG, KubeadmConfig.renderForEtcdClient(blueprint, node))
                  .write(),
              "remake "
                  + SIDE_CONFIG
                  + " certs apiserver-etcd-client /etc/kubernetes/pki/apiserver-etcd-client.{crt,key}");
      case EXTERNAL -> List.of();
    };
  }
}
