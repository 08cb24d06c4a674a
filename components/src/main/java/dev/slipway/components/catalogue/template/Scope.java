package dev.slipway.components.catalogue.template;

import tools.jackson.databind.JsonNode;

/** What the names in an expression stand for. */
public interface Scope {
  /** The value of a dotted name, or a missing node. */
  JsonNode value(String name);

  /** Whether the user's file itself sets this setting, or one below it. */
  boolean isGiven(String setting);

  String password(String name);
}
