package dev.slipway.components.catalogue.template;

import tools.jackson.databind.JsonNode;

/** A YAML value with expressions in it. What comes out unset is left out of its map or list. */
@FunctionalInterface
public interface Template {
  /** A tree of the caller's own, or a missing node. */
  JsonNode fill(Scope scope);

  /** Whether it comes out as anything but unset, empty or false. */
  default boolean holds(Scope scope) {
    return Expression.holds(fill(scope));
  }

  /** What it comes out as, or "". */
  default String text(Scope scope) {
    return Expression.text(fill(scope));
  }
}
