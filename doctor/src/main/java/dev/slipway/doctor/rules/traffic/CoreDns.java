package dev.slipway.doctor.rules.traffic;

import dev.slipway.core.text.Prose;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.graph.Cause;
import dev.slipway.doctor.graph.Notes;
import dev.slipway.doctor.graph.Rule;
import dev.slipway.doctor.view.Cluster;
import dev.slipway.doctor.view.Complaints;
import java.util.List;
import java.util.regex.Pattern;

/** Reads from CoreDNS's log why it does not start. */
final class CoreDns implements Rule {
  private static final Ref CONFIG = Ref.of(Kinds.CONFIG_MAP, "kube-system", "coredns");
  private static final Pattern FATAL =
      Pattern.compile("plugin/loop: Loop|Corefile:\\d+ - |^plugin/\\w+: ");

  @Override
  public void examine(Cluster cluster, Notes notes) {
    Directory directory = Directory.of(cluster);
    directory.dns().stream()
        .flatMap(dns -> directory.behind(dns).stream())
        .flatMap(pod -> pod.containers().stream())
        .filter(container -> container.crash(cluster.now()).isPresent())
        .forEach(
            container ->
                Complaints.of(cluster, container, FATAL.asPredicate()).stream()
                    .findFirst()
                    .ifPresent(
                        line ->
                            notes.cause(
                                cause(line)
                                    .withEvidence(List.of(line))
                                    .explains(container.pod().ref()))));
  }

  private static Cause cause(String line) {
    String edit = "`kubectl edit " + CONFIG.arguments() + "`";
    return line.contains("plugin/loop")
        ? Cause.of(
            "dns-forwarding-loop",
            CONFIG,
            "CoreDNS ends because its queries come back to it: the Corefile forwards to a resolver that is CoreDNS itself, as when the node's resolv.conf names a loopback address.",
            "Point the kubelet's resolvConf at the real servers (/run/systemd/resolve/resolv.conf with systemd-resolved), or name them after `forward .` with "
                + edit
                + ".")
        : Cause.of(
            "corefile-invalid",
            CONFIG,
            "CoreDNS rejects the Corefile in %s, so the cluster DNS is down: %s."
                .formatted(CONFIG, Prose.quote(line)),
            "Correct that line with " + edit + ".");
  }
}
