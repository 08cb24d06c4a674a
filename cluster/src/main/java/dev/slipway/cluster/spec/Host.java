package dev.slipway.cluster.spec;

import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * One machine.
 *
 * @param address its IP address within the cluster
 * @param address6 its second, IPv6 address in a dual-stack cluster
 * @param arch {@code amd64} or {@code arm64}; "" leaves it to be detected
 * @param groups the names of all role groups that list it, by which scripts choose hosts
 */
public record Host(
    String name,
    String address,
    String address6,
    String arch,
    Set<Role> roles,
    Set<String> groups,
    Map<String, String> labels,
    List<Taint> taints) {
  public record Taint(String key, String value, String effect) {}

  public boolean has(Role role) {
    return roles.contains(role);
  }

  public boolean isNode() {
    return has(Role.CONTROL_PLANE) || has(Role.WORKER);
  }
}
