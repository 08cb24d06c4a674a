package dev.slipway.hosting.settings;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What one command line asks for. Text is "", a number 0 and a list empty where it says nothing.
 *
 * @param route load-balancer, node-port or tunnel
 * @param etcdFiles the texts that open an external etcd, by the names that the API server reads
 * @param proxy the controllers' {@link ProxyVariables}; an empty map takes them away
 */
public record Wishes(
    Settings.Images images,
    int replicas,
    Map<String, String> nodeSelector,
    Etcd etcd,
    String route,
    int nodePort,
    List<String> addresses,
    Map<String, String> annotations,
    Map<String, String> etcdFiles,
    Optional<Map<String, String>> proxy) {
  /** Where the data shall be. */
  public record Etcd(
      int members,
      String storageClass,
      String size,
      String folder,
      List<String> endpoints,
      String prefix) {}

  /** Without the files, which hold a key. */
  @Override
  public String toString() {
    return "Wishes[" + images + "]";
  }
}
