package dev.slipway.doctor.gather.secrets;

import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Finds any of many strings in a text, in one pass over it. */
final class Literals {
  static final int SHORTEST = 6;

  private static final int FILTER_MASK = (1 << 20) - 1;

  private final Map<Integer, Set<String>> byStart = new HashMap<>();
  private final BitSet starts = new BitSet();

  void add(String literal) {
    int start = hashAt(literal, 0);
    starts.set(start);
    byStart.computeIfAbsent(start, _ -> new HashSet<>()).add(literal);
  }

  /** Forgets all that occur in the text. */
  void removeThoseIn(String text) {
    for (int at = 0; at + SHORTEST <= text.length(); at++) {
      int from = at;
      Set<String> candidates = candidates(text, at);
      if (!candidates.isEmpty()) {
        candidates.removeIf(literal -> text.startsWith(literal, from));
      }
    }
  }

  /** Those that touch or overlap share one replacement. */
  String replace(String text, String replacement) {
    StringBuilder result = new StringBuilder();
    int done = 0;
    for (int at = 0; at + SHORTEST <= text.length(); at++) {
      for (String literal : candidates(text, at)) {
        if (text.startsWith(literal, at)) {
          if (at > done || done == 0) {
            result.append(text, done, at).append(replacement);
          }
          done = Math.max(done, at + literal.length());
        }
      }
    }
    return done == 0 ? text : result.append(text, done, text.length()).toString();
  }

  private Set<String> candidates(String text, int at) {
    int start = hashAt(text, at);
    return starts.get(start) ? byStart.getOrDefault(start, Set.of()) : Collections.emptySet();
  }

  private static int hashAt(String text, int at) {
    int hash = 0;
    for (int i = at; i < at + SHORTEST; i++) {
      hash = hash * 131 + text.charAt(i);
    }
    return hash & FILTER_MASK;
  }
}
