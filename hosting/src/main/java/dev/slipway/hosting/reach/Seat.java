package dev.slipway.hosting.reach;

import dev.slipway.core.state.Folders;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * Where a user sits, and how they reach the host.
 *
 * @param program starts Slipway
 * @param hostFiles the host's kubeconfigs, as KUBECONFIG lists them, with whole paths
 */
public record Seat(
    Map<String, String> environment, List<String> program, String hostFiles, String context) {
  Path home() {
    return Folders.of(environment).home();
  }

  /** Leaves out the environment, which may hold secrets. */
  @Override
  public String toString() {
    return "Seat[" + context + "]";
  }
}
