package dev.slipway.hosting.install;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.hosting.etcd.Etcd;
import dev.slipway.hosting.etcd.Snapshot;
import dev.slipway.hosting.host.Facts;
import dev.slipway.hosting.host.Host;
import dev.slipway.hosting.keys.HubKeys;
import dev.slipway.hosting.reach.HostedEtcd;
import dev.slipway.hosting.settings.Settings;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Keeps a hub from using, replacing or erasing what is not its own in an etcd that others share.
 */
final class ExternalEtcd {
  /** Every API server writes the CA that it trusts into this ConfigMap. */
  private static final String TRUST = "configmaps/kube-system/extension-apiserver-authentication";

  private ExternalEtcd() {}

  /** What stands in the way of using it. */
  static List<Finding> check(
      Settings.Store store,
      Map<String, String> files,
      HubKeys keys,
      Facts facts,
      boolean restoring) {
    try {
      Snapshot held = HostedEtcd.external(store, files, Etcd::read);
      // A start or a restore that was cut short leaves keys that name no CA.
      boolean known =
          facts
              .hub()
              .filter(hub -> hub.settings().store().endpoints().equals(store.endpoints()))
              .isPresent();
      boolean unnamed =
          !held.entries().isEmpty() && held.entries().stream().noneMatch(ExternalEtcd::isTrust);
      return holdsAnother(held, keys) || (unnamed && !known) ? List.of(taken(store)) : List.of();
    } catch (Failure e) {
      return e.findings().stream()
          .map(
              finding ->
                  restoring || !finding.code().equals(Etcd.UNREACHABLE)
                      ? finding
                      : Finding.warning(
                          finding.code(),
                          finding.subject(),
                          finding.message(),
                          "It is enough that the host's pods reach it. But it cannot be checked from here, nor backed up."))
          .toList();
    }
  }

  /** Deletes the hub's keys, or says why they stay: that must not keep the hub from going. */
  static Optional<Finding> erase(Host host) throws IOException {
    Settings.Store store = host.hub().settings().store();
    try {
      HubKeys keys = host.keys();
      return HostedEtcd.use(
          host,
          etcd -> {
            if (holdsAnother(etcd.read(), keys)) {
              throw new Failure(taken(store));
            }
            etcd.erase();
            return Optional.empty();
          });
    } catch (Failure e) {
      return Optional.of(
          Finding.warning(
              "hub-data-left",
              store.prefix(),
              "The hub's data is still in the external etcd. " + e.findings().getFirst().message(),
              "Delete its keys below "
                  + store.prefix()
                  + "/ with etcdctl: they hold the members' credentials."));
    }
  }

  /** Whether an API server with another CA has written there, also below a longer prefix. */
  static boolean holdsAnother(Snapshot held, HubKeys keys) {
    String own = keys.authorityPem().replaceAll("\\s", "");
    return held.entries().stream()
        .filter(ExternalEtcd::isTrust)
        .anyMatch(
            entry ->
                !entry.key().equals(TRUST)
                    || !entry.value().utf8().replaceAll("\\s", "").contains(own));
  }

  private static boolean isTrust(Snapshot.Entry entry) {
    return entry.key().endsWith(TRUST);
  }

  private static Finding taken(Settings.Store store) {
    return Finding.error(
        "etcd-not-empty",
        store.prefix(),
        "The external etcd has keys below "
            + store.prefix()
            + " that are not this hub's. They are left as they are.",
        "Choose another --etcd-prefix, or move those keys away. A hub that was there comes back with `slipway fleet restore`.");
  }
}
