package dev.slipway.hosting.settings;

import dev.slipway.core.state.Format;

/**
 * What the host knows of its hub.
 *
 * @param authority the fingerprint of its CAs
 * @param restoringAt the revision that an unfinished restore starts etcd at, else 0
 */
public record HubRecord(Settings settings, String authority, long restoringAt) {
  public static final Format<HubRecord> FORMAT = Format.of("hosted-hub", HubRecord.class);

  public HubRecord with(Settings other) {
    return new HubRecord(other, authority, restoringAt);
  }

  public HubRecord restoringAt(long revision) {
    return new HubRecord(settings, authority, revision);
  }
}
