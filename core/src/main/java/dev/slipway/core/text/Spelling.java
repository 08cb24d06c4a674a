package dev.slipway.core.text;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** Guesses what a mistyped word meant. */
public final class Spelling {
  private Spelling() {}

  /** The known word that is fewest edits away, if any is close or begins with this one. */
  public static Optional<String> nearest(String word, List<String> known) {
    Optional<String> nearest = Optional.empty();
    int fewest = Integer.MAX_VALUE;
    for (String other : known) {
      boolean begins = word.length() > 2 && other.startsWith(word);
      int most = Math.min(fewest - 1, begins ? other.length() : Math.max(1, other.length() / 3));
      int edits = edits(word, other, most);
      if (edits <= most) {
        nearest = Optional.of(other);
        fewest = edits;
      }
    }
    return nearest;
  }

  /**
   * Counts an insertion, a deletion, a change and a swap of neighbours as one edit each. Beyond
   * {@code most}, any greater number will do.
   */
  private static int edits(String from, String to, int most) {
    if (Math.abs(from.length() - to.length()) > most) {
      return most + 1;
    }
    int shared = 0;
    while (shared < Math.min(from.length(), to.length())
        && from.charAt(shared) == to.charAt(shared)) {
      shared++;
    }
    return distance(from.substring(shared), to.substring(shared), most);
  }

  private static int distance(String from, String to, int most) {
    int[] twoAbove = new int[to.length() + 1];
    int[] above = new int[to.length() + 1];
    int[] row = new int[to.length() + 1];
    Arrays.setAll(row, j -> j);
    for (int i = 1; i <= from.length(); i++) {
      int[] spare = twoAbove;
      twoAbove = above;
      above = row;
      row = spare;
      row[0] = i;
      int least = i;
      for (int j = 1; j <= to.length(); j++) {
        int changed = above[j - 1] + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1);
        row[j] = Math.min(changed, Math.min(above[j], row[j - 1]) + 1);
        if (i > 1
            && j > 1
            && from.charAt(i - 1) == to.charAt(j - 2)
            && from.charAt(i - 2) == to.charAt(j - 1)) {
          row[j] = Math.min(row[j], twoAbove[j - 2] + 1);
        }
        least = Math.min(least, row[j]);
      }
      if (least > most) {
        return least;
      }
    }
    return row[to.length()];
  }
}
