package dev.slipway.fleetfile.spec;

import dev.slipway.core.finding.Position;
import java.nio.file.Path;
import java.util.Optional;

/** Where a cluster comes from. */
public sealed interface Source {
  Position position();

  /**
   * A KubeKey or kOps cluster of the folder.
   *
   * @param cluster its name; "" takes that of the file
   * @param spareName in place of {@code sample}, which most KubeKey files are called
   */
  record InFolder(Optional<Path> file, String cluster, String spareName, Position position)
      implements Source {}

  /**
   * A server that is there, and is neither built nor destroyed.
   *
   * @param kubeconfig empty for the environment's
   * @param context "" for the current one
   */
  record Existing(Optional<Path> kubeconfig, String context, Position position) implements Source {}

  /** A control plane of the local fleet, with simulated nodes. */
  record Simulated(String name, Position position) implements Source {}
}
