package dev.slipway.schemas;

import org.jspecify.annotations.Nullable;

/**
 * One key of a map.
 *
 * @param unset its default as it would be typed, or ""
 * @param caveat null for a key that is honoured and current
 */
record Key(
    String name,
    Form form,
    String description,
    String unset,
    boolean required,
    @Nullable Caveat caveat) {
  Key(String name, Form form, String description) {
    this(name, form, description, "", false, null);
  }

  Key with(Caveat other) {
    return new Key(name, form, description, unset, required, other);
  }
}
