package dev.slipway.ssh;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.OutputStream;
import java.util.ArrayDeque;
import java.util.Deque;

/**
 * One output of a worker, cut into pieces at its marks, each of the form {@code MARK:WORD;}. Of a
 * piece that is too long, the start and the end are kept.
 */
final class Capture extends OutputStream {
  /** The text before a mark, and the mark's word. */
  record Piece(String text, String word) {}

  private static final int KEPT_AT_EACH_END = 4 << 20;
  private static final int LONGEST_WORD = 16;

  private final String mark;
  private final int keep;
  private final Runnable changed;
  private final Deque<Piece> pieces = new ArrayDeque<>();

  /** A byte to a char, since a character may be split between two writes. */
  private final StringBuilder pending = new StringBuilder();

  private long dropped;
  private boolean ended;

  Capture(String mark, Runnable changed) {
    this(mark, KEPT_AT_EACH_END, changed);
  }

  Capture(String mark, int keep, Runnable changed) {
    this.mark = mark + ":";
    this.keep = keep;
    this.changed = changed;
  }

  @Override
  public void write(int value) {
    write(new byte[] {(byte) value}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) {
    if (append(new String(bytes, offset, length, ISO_8859_1))) {
      changed.run();
    }
  }

  private synchronized boolean append(String more) {
    int longestMark = mark.length() + LONGEST_WORD;
    int from = Math.max(0, pending.length() - longestMark);
    pending.append(more);
    for (int start = pending.indexOf(mark, from); start >= 0; start = pending.indexOf(mark)) {
      int end = pending.indexOf(";", start);
      if (end < 0) {
        break;
      }
      pieces.add(new Piece(textBefore(start), pending.substring(start + mark.length(), end)));
      pending.delete(0, end + 1);
      pending.trimToSize();
      dropped = 0;
    }
    int excess = pending.length() - 2 * keep - longestMark;
    if (excess > keep) {
      pending.delete(keep, keep + excess);
      dropped += excess;
    }
    return !pieces.isEmpty();
  }

  private String textBefore(int end) {
    long missing = dropped + end - 2L * keep;
    String kept =
        missing <= 0
            ? pending.substring(0, end)
            : pending.substring(0, keep)
                + "\n["
                + missing
                + " bytes left out]\n"
                + pending.substring(end - keep, end);
    return new String(kept.getBytes(ISO_8859_1), UTF_8);
  }

  synchronized boolean hasPiece() {
    return !pieces.isEmpty();
  }

  synchronized Piece take() {
    return pieces.remove();
  }

  /** What has come since the last mark. */
  synchronized String rest() {
    return textBefore(pending.length());
  }

  synchronized boolean ended() {
    return ended;
  }

  @Override
  public void close() {
    synchronized (this) {
      ended = true;
    }
    changed.run();
  }
}
