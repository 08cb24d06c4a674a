package dev.slipway.local;

/** Where a control plane listens. Its other processes serve nothing. */
public record Ports(int etcd, int apiserver) {
  public static Ports free() {
    return new Ports(Loopback.freePort(), Loopback.freePort());
  }
}
