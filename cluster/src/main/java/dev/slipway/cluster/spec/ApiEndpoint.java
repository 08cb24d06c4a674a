package dev.slipway.cluster.spec;

/**
 * The name under which nodes reach the API servers.
 *
 * @param address of the user's balancer or of kube-vip; "" for none
 * @param externalDns whether the user's DNS resolves the domain, so that hosts files are left alone
 */
public record ApiEndpoint(
    String domain, String address, int port, boolean externalDns, Balancer balancer) {
  /** The port on which every API server itself listens. */
  public static final int SERVER_PORT = 6443;

  public enum Balancer {
    /** The user's own at the address, or else the first control plane alone. */
    NONE,
    HAPROXY,
    KUBE_VIP
  }
}
