package dev.slipway.fleet.kinds;

import tools.jackson.databind.node.ObjectNode;

/** ClusterRoles. Each member gathers the rules of an aggregated one from its own roles. */
final class ClusterRoles implements Interpreter {
  @Override
  public void strip(ObjectNode manifest) {
    if (manifest.hasNonNull("aggregationRule")) {
      manifest.remove("rules");
    }
  }
}
