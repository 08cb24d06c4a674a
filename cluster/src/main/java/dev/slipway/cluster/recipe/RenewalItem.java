package dev.slipway.cluster.recipe;

import dev.slipway.cluster.blueprint.Node;
import dev.slipway.cluster.spec.ClusterSpec;
import dev.slipway.cluster.spec.Etcd;
import dev.slipway.cluster.spec.Role;
import java.util.ArrayList;
import java.util.List;

/** The timer that renews a host's certificates, or its absence. */
final class RenewalItem {
  private static final String TIMER = "slipway-renew-certificates.timer";
  private static final String LINK = "/etc/systemd/system/timers.target.wants/" + TIMER;
  private static final List<NodeFile> UNITS =
      List.of(
          NodeFile.plain(
              "/etc/systemd/system/slipway-renew-certificates.service",
              """
              [Unit]
              Description=Renew Kubernetes' certificates if they expire soon

              [Service]
              Type=oneshot
              ExecStart=/bin/bash -euo pipefail /etc/slipway/renew-certificates.sh
              """),
          NodeFile.plain(
              "/etc/systemd/system/" + TIMER,
              """
              [Timer]
              OnCalendar=daily
              # So that control planes do not restart together.
              RandomizedDelaySec=6h
              Persistent=true

              [Install]
              WantedBy=timers.target
              """));

  private RenewalItem() {}

  static Item of(ClusterSpec spec, Node node) {
    if (!spec.kubernetes().autoRenewCerts()) {
      return Item.of(
          BaseItems.CERT_RENEWAL,
          "Stop renewing certificates",
          "[[ ! -e " + LINK + " ]]",
          "[[ ! -e %s ]] || { systemctl stop %s; rm %1$s; }".formatted(LINK, TIMER));
    }
    List<String> forEtcd = new ArrayList<>();
    if (spec.etcd().type() == Etcd.Type.SERVICE) {
      forEtcd.addAll(node.has(Role.ETCD) ? EtcdItems.MEMBER_CERTIFICATES : List.of());
      forEtcd.addAll(
          node.has(Role.CONTROL_PLANE) ? List.of(EtcdItems.CLIENT_CERTIFICATE) : List.of());
    }
    String script =
        Sh.lines(
            Sh.library(),
            Sh.resource("renew-certificates.sh"),
            "renew_certificates " + Sh.words(forEtcd) + "\n");
    List<NodeFile> files = new ArrayList<>(UNITS);
    if (!forEtcd.isEmpty()) {
      files.add(EtcdItems.kubeadmInput(spec.kubernetes().version()));
    }
    files.add(NodeFile.plain("/etc/slipway/renew-certificates.sh", script));
    return Item.of(
            BaseItems.CERT_RENEWAL,
            "Renew certificates before they expire",
            Sh.all(
                Items.probe(files),
                "[[ -e " + LINK + " ]]",
                "systemctl --quiet is-active " + TIMER),
            Sh.lines(
                Items.write(files),
                "enable_unit " + TIMER + " timers.target",
                "systemctl restart " + TIMER))
        .after(BaseItems.SYSTEM, BaseItems.KUBEADM, BaseItems.ETCD);
  }
}
