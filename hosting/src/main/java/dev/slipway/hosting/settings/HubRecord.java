package dev.slipway.hosting.settings;

import dev.slipway.core.state.Format;

/**
 * What the host knows of its hub.
 *
 * @param authority the fingerprint of its CAs
 * @param restoringAt the revision that an unfinished restore starts etcd at, else 0
 * @param founded whether the members of its own etcd have once made a cluster
 * @param served the version of Kubernetes that last answered; "" if none has
 * @param data the UID of the hub's namespace kube-system, which an emptied etcd would not have; ""
 *     until it has been seen
 */
public record HubRecord(
    Settings settings,
    String authority,
    long restoringAt,
    boolean founded,
    String served,
    String data) {
  public static final Format<HubRecord> FORMAT = Format.of("hosted-hub", HubRecord.class);

  /** Of a hub that has never run. */
  public static HubRecord first(Settings settings, String authority) {
    return new HubRecord(settings, authority, 0, false, "", "");
  }

  public HubRecord with(Settings other) {
    return new HubRecord(other, authority, restoringAt, founded, served, data);
  }

  /** A restore founds etcd anew, and brings its own data. */
  public HubRecord restoringAt(long revision) {
    return new HubRecord(settings, authority, revision, true, served, "");
  }

  public HubRecord restored() {
    return new HubRecord(settings, authority, 0, founded, served, data);
  }

  public HubRecord founded(boolean whether) {
    return new HubRecord(settings, authority, restoringAt, whether, served, data);
  }

  /** Once its API server has answered. */
  public HubRecord serving(String seen) {
    return new HubRecord(
        settings, authority, restoringAt, founded, settings.images().kubernetes(), seen);
  }

  /** Whether a member of etcd without data must join the others, and never found a cluster anew. */
  public boolean rejoins() {
    return founded && settings.store().members() > 1;
  }
}
