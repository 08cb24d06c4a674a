package dev.slipway.hosts.kubekey;

/**
 * What a command line says in place of the file.
 *
 * @param name of the cluster; "" keeps the file's, as it does for the version
 */
public record Overrides(String name, String kubernetesVersion) {
  public static final Overrides NONE = new Overrides("", "");
}
