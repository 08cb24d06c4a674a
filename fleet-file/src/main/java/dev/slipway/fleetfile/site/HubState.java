package dev.slipway.fleetfile.site;

import dev.slipway.core.finding.Finding;
import dev.slipway.kube.client.KubeClient;
import java.util.List;
import java.util.Optional;

/** What is at the hub's place. */
public sealed interface HubState {
  /** No hub runs there. */
  record Absent() implements HubState {}

  /** One may, and it cannot be asked. */
  record Silent(List<Finding> why) implements HubState {}

  /** The client is its site's to close. */
  record Serving(KubeClient hub) implements HubState {}

  default Optional<KubeClient> client() {
    return this instanceof Serving serving ? Optional.of(serving.hub()) : Optional.empty();
  }
}
