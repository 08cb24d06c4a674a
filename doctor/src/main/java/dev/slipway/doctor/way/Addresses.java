package dev.slipway.doctor.way;

import java.util.regex.Pattern;

/** Tells addresses that mean something in one place only. */
public final class Addresses {
  private static final Pattern SERVICE =
      Pattern.compile(
          "\\.svc(\\.cluster\\.local)?\\.?$|^kubernetes(\\.default)?$|\\.(kube|karmada)-system$");

  /** The default Service ranges of kubeadm, KubeKey, k3s and kOps. */
  private static final Pattern SERVICE_RANGE =
      Pattern.compile(
          "(10\\.(9[6-9]|10\\d|11[01]|43)\\.\\d+|10\\.233\\.([1-5]?\\d|6[0-3])|100\\.(6[4-9]|7[01])\\.\\d+)\\.\\d+");

  private static final Pattern LOOPBACK =
      Pattern.compile("localhost|127\\.[\\d.]+|0\\.0\\.0\\.0|[0:]+1");
  private static final Pattern NODES_ONLY =
      Pattern.compile("lb\\.kubesphere\\.local|apiserver\\.cluster\\.local|api\\.internal\\..+");

  private Addresses() {}

  /** Whether only a cluster's own DNS knows the name. */
  public static boolean isService(String host) {
    return SERVICE.matcher(host).find();
  }

  public static boolean isLoopback(String host) {
    return LOOPBACK.matcher(host).matches();
  }

  static boolean isBare(String host) {
    return !host.contains(".") && !host.contains(":") && !isLoopback(host);
  }

  static boolean inServiceRange(String host) {
    return SERVICE_RANGE.matcher(host).matches();
  }

  /** Whether an installer writes the name into the /etc/hosts of its nodes. */
  static boolean isForNodes(String host) {
    return NODES_ONLY.matcher(host).matches();
  }

  /** Whether the name could serve a client on another machine. */
  static boolean travels(String host) {
    return !(isService(host)
        || isLoopback(host)
        || isBare(host)
        || inServiceRange(host)
        || isForNodes(host)
        || host.startsWith("*"));
  }
}
