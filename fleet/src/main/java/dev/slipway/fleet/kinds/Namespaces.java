package dev.slipway.fleet.kinds;

import tools.jackson.databind.node.ObjectNode;

/** Namespaces, whose finalizers each server keeps for itself. */
final class Namespaces implements Interpreter {
  @Override
  public void strip(ObjectNode manifest) {
    Trees.removeEntries(manifest, "spec", "finalizers");
  }
}
