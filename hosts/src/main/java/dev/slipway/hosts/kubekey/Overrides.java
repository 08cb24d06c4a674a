package dev.slipway.hosts.kubekey;

import java.util.Optional;

/**
 * What a command line says in place of the file.
 *
 * @param name of the cluster; "" keeps the file's, as it does for the version
 * @param kubeSphere its release, or "" for any, if it is asked for
 * @param skipAddons whether {@code addons} is to be passed over unread
 */
public record Overrides(
    String name,
    String kubernetesVersion,
    Optional<String> kubeSphere,
    boolean localStorage,
    boolean skipAddons) {
  public static final Overrides NONE = new Overrides("", "");

  public Overrides(String name, String kubernetesVersion) {
    this(name, kubernetesVersion, Optional.empty(), false, false);
  }
}
