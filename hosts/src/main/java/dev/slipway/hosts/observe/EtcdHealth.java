package dev.slipway.hosts.observe;

import dev.slipway.cluster.spec.ClusterSpec;
import dev.slipway.cluster.spec.Etcd;
import dev.slipway.cluster.spec.Host;
import dev.slipway.cluster.spec.Role;
import dev.slipway.core.plan.Wait;
import dev.slipway.ssh.Shell;
import java.time.Duration;

/** Asks an etcd member that runs under systemd how it is. */
public final class EtcdHealth {
  private static final Duration TIMEOUT = Duration.ofSeconds(30);

  private EtcdHealth() {}

  public static boolean appliesTo(Host host, ClusterSpec spec) {
    return host.has(Role.ETCD) && spec.etcd().type() == Etcd.Type.SERVICE;
  }

  public static Wait.Sighting of(Site site, Host host) throws InterruptedException {
    String script =
        """
        cd /etc/kubernetes/pki/etcd && curl --silent --noproxy '*' --max-time 3 --cacert ca.crt \\
          --cert ./healthcheck-client.crt --key ./healthcheck-client.key https://127.0.0.1:%d/health
        """
            .formatted(site.inventory().spec().etcd().port());
    Shell.Result health = site.shell(host.name()).run(script, TIMEOUT);
    return new Wait.Sighting(
        health.out().contains("\"health\":\"true\""),
        health.succeeded() ? "it has none yet" : "it does not answer yet");
  }
}
