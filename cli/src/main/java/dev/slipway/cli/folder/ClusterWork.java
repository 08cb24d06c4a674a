package dev.slipway.cli.folder;

import dev.slipway.cli.components.Components;
import dev.slipway.cli.output.Report;
import dev.slipway.components.platform.Platform;
import dev.slipway.hosts.upgrade.Advance;
import dev.slipway.kube.client.Endpoint;
import java.util.Optional;

/**
 * What the command does for one cluster, as it would without a Fleet. Clusters go by the names that
 * they are built with.
 */
public interface ClusterWork {
  /** Plans, applies or deletes it. Safe for one thread a cluster. */
  void run(Report report, String cluster) throws InterruptedException;

  /** Empty while it is not built. */
  Optional<Endpoint> endpoint(String cluster);

  /**
   * Where it stands, once {@link #run} has made its plan. Empty if neither it nor its file names a
   * release.
   *
   * @param planned without a plan, only its file is asked
   */
  Optional<Advance> advance(Report report, String cluster, boolean planned)
      throws InterruptedException;

  boolean wasAppliedHere(String cluster);

  /** The ClusterConfiguration of a member that is no KubeKey cluster. */
  Optional<Platform> platform(String member);

  Components components(Report report);
}
