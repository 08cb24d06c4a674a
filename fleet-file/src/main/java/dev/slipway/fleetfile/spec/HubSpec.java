package dev.slipway.fleetfile.spec;

import dev.slipway.hosting.settings.Wishes;
import java.util.Optional;

/** Where the hub runs. */
public sealed interface HubSpec {
  /** As processes of this machine. */
  record Local() implements HubSpec {}

  /** As pods of a cluster. */
  record Hosted(Source host, String namespace, Wishes wishes) implements HubSpec {}

  /** Somebody else keeps it. */
  record Existing(Source.Existing server) implements HubSpec {}

  default Optional<Source> hostCluster() {
    return this instanceof Hosted hosted ? Optional.of(hosted.host()) : Optional.empty();
  }
}
