package dev.slipway.core.yaml;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where a value is written. Origins form a tree of the same shape as the values.
 *
 * @param text a scalar's spelling; null for a collection
 * @param children by key, or by index in decimal
 */
record Origin(int line, @Nullable String text, Map<String, Origin> children) {
  Origin onLine(int other) {
    return new Origin(other, text, children);
  }
}
