package dev.slipway.localfleet;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.state.Format;

/**
 * Says that the local hub was restored elsewhere, so that it never again drives the same members.
 *
 * @param place the id of its host and namespace
 * @param to completes "it has moved to"
 */
record Moved(String place, String to) {
  static final Format<Moved> FORMAT = Format.of("moved-hub", Moved.class);

  Failure refusal() {
    return new Failure(
        Finding.error(
            "hub-moved",
            FleetFolder.HUB,
            "The local hub has moved to " + to + ". Two hubs would fight over its members.",
            "Get its kubeconfig with `slipway fleet kubeconfig --kubeconfig HOST`. To bring it back, run `slipway fleet backup` and `slipway fleet deinit` there, then `slipway fleet restore FILE` here. `slipway down --purge` makes room for a new one."));
  }
}
