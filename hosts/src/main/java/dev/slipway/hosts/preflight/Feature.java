package dev.slipway.hosts.preflight;

/** A part of the kernel that some clusters need. */
public enum Feature {
  OVERLAY("overlay", "OVERLAY_FS"),
  BRIDGE("bridge", "BRIDGE"),
  BRIDGE_FILTER("br_netfilter", "BRIDGE_NETFILTER"),
  IPVS("ip_vs", "IP_VS"),
  IP_SET("ip_set", "IP_SET"),
  IPIP("ipip", "NET_IPIP"),
  VXLAN("vxlan", "VXLAN"),
  DUMMY("dummy", "DUMMY"),
  NFTABLES("nf_tables", "NF_TABLES"),
  WIREGUARD("wireguard", "WIREGUARD");

  public enum State {
    /** Loaded, or built in. */
    PRESENT,
    LOADABLE,
    MISSING,
    /** The host does not say, as is usual in a container. */
    UNKNOWN;

    /** Loading a module or rebooting does not change this. */
    public boolean isAvailable() {
      return this == PRESENT || this == LOADABLE;
    }
  }

  private final String module;
  private final String option;

  Feature(String module, String option) {
    this.module = module;
    this.option = option;
  }

  public String module() {
    return module;
  }

  /** Its name in the kernel's configuration. */
  String option() {
    return "CONFIG_" + option;
  }
}
