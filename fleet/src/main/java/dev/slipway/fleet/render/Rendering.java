package dev.slipway.fleet.render;

import dev.slipway.fleet.override.Overrides;
import java.util.List;
import tools.jackson.databind.node.ObjectNode;

/** What one member is to get, or why it cannot be made. */
public sealed interface Rendering {
  record Manifest(ObjectNode json, List<Overrides.Applied> overrides) implements Rendering {}

  record Blocked(String why) implements Rendering {}
}
