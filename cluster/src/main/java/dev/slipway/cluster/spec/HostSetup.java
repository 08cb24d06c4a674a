package dev.slipway.cluster.spec;

import java.util.List;

/**
 * What is done to hosts beside installing Kubernetes.
 *
 * @param leaveSystemAlone skips the host name, swap, kernel modules and settings
 */
public record HostSetup(
    boolean leaveSystemAlone,
    String timezone,
    List<String> ntpServers,
    List<String> debs,
    List<String> rpms,
    List<Script> scripts) {
  public enum Stage {
    /** Before anything is installed on the host. */
    PRE_INSTALL,
    /** Once the nodes have joined. */
    POST_CLUSTER_INSTALL,
    /** Last of all. */
    POST_INSTALL
  }

  /**
   * A user's own shell code. It runs once on each host, and again when it or a material changes.
   *
   * @param group the role group whose hosts run it; "" for all hosts
   */
  public record Script(
      Stage stage, String name, String bash, String group, List<Material> materials) {}

  /** A file that is put into the script's folder, under a relative path. */
  public record Material(String path, String base64, boolean executable) {}
}
