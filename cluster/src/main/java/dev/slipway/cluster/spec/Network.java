package dev.slipway.cluster.spec;

import java.util.List;

/**
 * The pod network.
 *
 * @param podRanges one CIDR, or an IPv4 and an IPv6 one; so are the service ranges
 */
public record Network(
    Plugin plugin,
    List<String> podRanges,
    List<String> serviceRanges,
    int nodeMaskSize,
    int nodeMaskSize6,
    Calico calico,
    Flannel flannel) {
  public enum Plugin {
    CALICO,
    CILIUM,
    FLANNEL,
    BRIDGE,
    NONE
  }

  /**
   * Calico's settings. Modes are {@code Always}, {@code CrossSubnet} or {@code Never}.
   *
   * @param mtu 0 for automatic
   */
  public record Calico(
      String ipipMode,
      String vxlanMode,
      int mtu,
      String ipAutoDetection,
      boolean natOutgoing,
      boolean natOutgoing6,
      boolean defaultPool) {}

  public record Flannel(String backend, boolean directRouting) {}
}
