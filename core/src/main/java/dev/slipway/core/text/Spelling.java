package dev.slipway.core.text;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Guesses what a mistyped word meant. */
public final class Spelling {
  private Spelling() {}

  /** The known word that is fewest edits away, if any is close or begins with this one. */
  public static Optional<String> nearest(String word, List<String> known) {
    return known.stream()
        .filter(
            other ->
                edits(word, other) <= Math.max(1, other.length() / 3)
                    || (word.length() > 2 && other.startsWith(word)))
        .min(Comparator.comparingInt(other -> edits(word, other)));
  }

  /** Counts an insertion, a deletion, a change and a swap of neighbours as one edit each. */
  private static int edits(String from, String to) {
    int[][] cost = new int[from.length() + 1][to.length() + 1];
    for (int i = 0; i <= from.length(); i++) {
      for (int j = 0; j <= to.length(); j++) {
        if (i == 0 || j == 0) {
          cost[i][j] = i + j;
          continue;
        }
        int changed = cost[i - 1][j - 1] + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1);
        cost[i][j] = Math.min(changed, Math.min(cost[i - 1][j], cost[i][j - 1]) + 1);
        if (i > 1
            && j > 1
            && from.charAt(i - 1) == to.charAt(j - 2)
            && from.charAt(i - 2) == to.charAt(j - 1)) {
          cost[i][j] = Math.min(cost[i][j], cost[i - 2][j - 2] + 1);
        }
      }
    }
    return cost[from.length()][to.length()];
  }
}
