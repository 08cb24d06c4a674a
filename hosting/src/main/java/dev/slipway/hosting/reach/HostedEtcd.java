package dev.slipway.hosting.reach;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.hosting.etcd.Etcd;
import dev.slipway.hosting.host.Host;
import dev.slipway.hosting.keys.HubKeys;
import dev.slipway.hosting.objects.Names;
import dev.slipway.hosting.settings.Part;
import dev.slipway.hosting.settings.Settings;
import dev.slipway.local.Leaf;
import dev.slipway.local.Pki;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * The way to a hosted hub's etcd: its own through the host's API server, an external one directly.
 */
public final class HostedEtcd {
  public static final String AUTHORITY = Pki.Authority.ETCD.certificateName();
  public static final String CLIENT = Leaf.ETCD_CLIENT.stem() + ".pem";

  private HostedEtcd() {}

  public static <T> T use(Host host, Function<Etcd, T> work) throws IOException {
    Settings.Store store = host.hub().settings().store();
    if (store.external()) {
      return external(store, host.secret(Names.EXTERNAL_ETCD).orElse(Map.of()), work);
    }
    HubKeys keys = host.keys();
    try (Forwarder forwarder = new Forwarder(() -> host, Part.ETCD, 0);
        Etcd etcd =
            new Etcd(
                forwarder.url(),
                keys.authority(Pki.Authority.ETCD).certificatePem(),
                keys.issue(Leaf.ETCD_CLIENT, Duration.ofDays(1)),
                store.prefix())) {
      try {
        return work.apply(etcd);
      } catch (Failure e) {
        if (forwarder.trouble().isEmpty()) {
          throw e;
        }
        throw new Failure(
            Finding.error(
                Etcd.UNREACHABLE,
                host.namespace(),
                "The hub's etcd cannot be reached through its host: " + forwarder.trouble() + ".",
                e.findings().getFirst().fix()),
            e);
      }
    }
  }

  /** With the first of its endpoints that answers. */
  public static <T> T external(
      Settings.Store store, Map<String, String> files, Function<Etcd, T> work) {
    String client = files.getOrDefault(CLIENT, "");
    if (client.isEmpty()) {
      throw new Failure(
          Finding.error(
              "etcd-credentials-missing",
              Names.EXTERNAL_ETCD,
              "The hub has nothing to open its external etcd with.",
              "Run `slipway fleet init` with --etcd-ca, --etcd-cert and --etcd-key."));
    }
    List<Finding> obstacles = new ArrayList<>();
    for (String url : store.endpoints()) {
      try (Etcd etcd =
          new Etcd(
              url,
              files.getOrDefault(AUTHORITY, ""),
              Pki.parse(client).orElseThrow(),
              store.prefix())) {
        return work.apply(etcd);
      } catch (Failure e) {
        obstacles.addAll(e.findings());
      }
    }
    throw new Failure(obstacles);
  }
}
