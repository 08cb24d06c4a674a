package dev.slipway.fleetfile.folder;

import dev.slipway.cluster.spec.Host;
import dev.slipway.cluster.spec.Role;
import dev.slipway.core.finding.Finding;
import dev.slipway.hosts.kubekey.Inventory;
import dev.slipway.ssh.Login;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Finds machines that two clusters claim, as a copied file leaves them. */
final class SharedHosts {
  private SharedHosts() {}

  static List<Finding> among(List<Inventory> clusters) {
    Map<String, String> owners = new HashMap<>();
    List<Finding> findings = new ArrayList<>();
    for (Inventory cluster : clusters) {
      String name = cluster.spec().name();
      List<Host> hosts = cluster.spec().hosts();
      for (int i = 0; i < hosts.size(); i++) {
        Host host = hosts.get(i);
        Login login = cluster.logins().get(host.name());
        // A registry host may serve several.
        if (login == null || login.address().isEmpty() || !(host.isNode() || host.has(Role.ETCD))) {
          continue;
        }
        String owner = owners.computeIfAbsent(door(login), _ -> name);
        if (!owner.equals(name)) {
          findings.add(
              cluster
                  .spec()
                  .origins()
                  .place(
                      Finding.error(
                          "host-in-two-clusters",
                          host.name(),
                          "The clusters %s and %s both have the machine at %s."
                              .formatted(owner, name, login.address()),
                          "Give each cluster machines of its own."),
                      "hosts[" + i + "].address"));
        }
      }
    }
    return findings;
  }

  /** Behind two bastions, one address may be two machines. */
  private static String door(Login login) {
    if (login.local()) {
      return "this machine";
    }
    return (login.bastion() == null ? "" : door(login.bastion()) + " ")
        + login.address().toLowerCase(Locale.ROOT)
        + ":"
        + login.port();
  }
}
