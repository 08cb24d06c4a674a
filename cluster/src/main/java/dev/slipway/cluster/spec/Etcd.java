package dev.slipway.cluster.spec;

import dev.slipway.core.text.Secret;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where the cluster keeps its state.
 *
 * @param version null if unset: a mirror or this program chooses then
 * @param flags tuning, as etcd's own flags, such as {@code heartbeat-interval}
 * @param external set only for that type
 */
public record Etcd(
    Type type,
    @Nullable Version version,
    int port,
    int peerPort,
    String dataDir,
    List<Kubernetes.Flag> flags,
    @Nullable External external) {
  public enum Type {
    /** Under systemd, on the hosts with the etcd role. */
    SERVICE,
    /** As static pods on the control planes. */
    STACKED,
    /** The user's own. */
    EXTERNAL
  }

  /** The PEM files' contents, "" where there is none. */
  public record External(
      List<String> endpoints, String authorityPem, String certificatePem, Secret keyPem) {}
}
