package dev.slipway.hosting.backup;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.json.Json;
import dev.slipway.core.pki.CertificateAuthority;
import dev.slipway.hosting.etcd.Etcd;
import dev.slipway.hosting.etcd.Snapshot;
import dev.slipway.hosting.host.Host;
import dev.slipway.hosting.install.Draft;
import dev.slipway.hosting.keys.HubKeys;
import dev.slipway.hosting.reach.Access;
import dev.slipway.hosting.reach.Address;
import dev.slipway.hosting.reach.HostedEtcd;
import dev.slipway.hosting.settings.HubRecord;
import dev.slipway.hosting.settings.Settings;
import dev.slipway.kube.client.ApiException;
import dev.slipway.kube.client.Call;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.config.Kubeconfig;
import dev.slipway.local.ControlPlane;
import dev.slipway.local.Leaf;
import dev.slipway.local.Pki;
import dev.slipway.local.supply.BinarySupply;
import dev.slipway.localfleet.LocalFleet;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.regex.Pattern;

/** Takes the backup of a hub while it runs. */
public final class Backups {
  private Backups() {}

  public static Backup of(Access access) throws IOException {
    Host host = access.host();
    HubRecord hub = host.hub();
    if (hub.restoringAt() != 0) {
      throw new Failure(Draft.unfinishedRestore(host.namespace()));
    }
    Snapshot data = HostedEtcd.use(host, Etcd::read);
    if (data.entries().stream()
        .noneMatch(
            entry ->
                entry.key().equals("namespaces/kube-system")
                    && entry.value().utf8().contains(hub.data()))) {
      throw new Failure(Host.lostData(host.namespace()));
    }
    List<String> addresses = access.offered().stream().map(Address::url).toList();
    Backup.Source source =
        new Backup.Source(
            host.id(),
            host.words(),
            addresses,
            hub.served().isEmpty() ? hub.settings().images().kubernetes() : hub.served());
    return new Backup(Instant.now(), source, host.keys(), data);
  }

  public static Backup of(LocalFleet fleet) throws IOException {
    Path kubeconfig = fleet.kubeconfig("hub");
    ControlPlane hub = fleet.hub().plane().orElseThrow();
    Backup.Source source =
        new Backup.Source(
            idOf(hub), "the local hub in " + hub.folder(), List.of(), versionAt(kubeconfig));
    return new Backup(Instant.now(), source, new HubKeys(hub.pki().keys()), read(hub));
  }

  static Snapshot read(ControlPlane hub) {
    try (Etcd etcd = etcdOf(hub)) {
      return etcd.read();
    }
  }

  static Etcd etcdOf(ControlPlane hub) {
    CertificateAuthority authority = hub.pki().authority(Pki.Authority.ETCD);
    return new Etcd(
        hub.etcdUrl(),
        authority.certificatePem(),
        authority.issue(Leaf.ETCD_CLIENT.subject(), Duration.ofDays(1)),
        Settings.Store.USUAL_PREFIX);
  }

  static String idOf(ControlPlane hub) {
    return hub.folder().toString();
  }

  /** A hub whose API server is down is still worth copying. */
  private static String versionAt(Path kubeconfig) {
    try (KubeClient hub = new KubeClient(Kubeconfig.read(kubeconfig).endpoint())) {
      return Pattern.compile("\\d+\\.\\d+\\.\\d+")
          .matcher(Json.text(hub.call(Call.get("/version")).path("gitVersion")))
          .results()
          .map(found -> found.group())
          .findFirst()
          .orElse(BinarySupply.KUBERNETES);
    } catch (ApiException _) {
      return BinarySupply.KUBERNETES;
    }
  }
}
