package dev.slipway.aws.spec;

import dev.slipway.cluster.spec.ClusterSpec;
import dev.slipway.cluster.spec.Host;
import java.util.List;
import java.util.Map;

/**
 * What a group's boot does. What the Cluster says for the group's role is merged in already.
 *
 * @param settings the cluster's, with the group's kubelet, containerd, packages and scripts. Hooks,
 *     kernel parameters and mounts are among the scripts
 * @param files to be written before anything starts. They may hold secrets
 * @param userData further MIME parts for cloud-init
 */
public record NodeSetup(
    ClusterSpec settings,
    Map<String, String> labels,
    List<Host.Taint> taints,
    List<File> files,
    List<Part> userData) {
  /** A file by its absolute path, with a mode such as {@code 0440}. */
  public record File(String path, String base64, String mode) {}

  public record Part(String name, String type, String content) {}
}
