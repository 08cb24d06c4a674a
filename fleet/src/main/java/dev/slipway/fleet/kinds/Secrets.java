package dev.slipway.fleet.kinds;

import dev.slipway.core.json.Json;
import tools.jackson.databind.node.ObjectNode;

/** Secrets. A token for the hub must never reach a member, which issues its own. */
final class Secrets implements Interpreter {
  @Override
  public void strip(ObjectNode manifest) {
    if (Json.text(manifest.path("type")).equals("kubernetes.io/service-account-token")) {
      manifest.remove("data");
      Trees.removeAnnotations(manifest, "kubernetes.io/service-account.uid");
      Trees.removeEntries(
          manifest.path("metadata"),
          "labels",
          "kubernetes.io/legacy-token-last-used",
          "kubernetes.io/legacy-token-invalid-since");
    }
  }
}
