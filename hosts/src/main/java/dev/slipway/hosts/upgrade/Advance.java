package dev.slipway.hosts.upgrade;

import dev.slipway.cluster.spec.Version;
import java.util.Set;

/**
 * Where a cluster stands toward the Kubernetes version of its file.
 *
 * @param release the one that a run leaves it with
 * @param due whether some part of it has another now
 * @param begun whether it is partly upgraded, or has to be mended before that can be told
 */
public record Advance(Version release, boolean due, boolean begun) {
  /**
   * Judges a cluster.
   *
   * @param running the versions of its parts; none for a cluster that is yet to be built
   */
  public static Advance of(Version release, Set<Version> running, boolean down) {
    boolean due =
        running.stream().anyMatch(version -> !version.release().equals(release.release()));
    return new Advance(
        release,
        due,
        due && (down || running.stream().map(Version::release).distinct().count() > 1));
  }
}
