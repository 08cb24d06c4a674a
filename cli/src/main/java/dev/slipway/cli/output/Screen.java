package dev.slipway.cli.output;

import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;

/** Standard error: lines that stay, and on a terminal a few below them that are redrawn. */
final class Screen {
  /** The cursor cannot go back to lines that have scrolled away, so this fits a small terminal. */
  private static final int MOST_LIVE_LINES = 12;

  private static final String UP_AND_ERASE = "\033[A\r\033[K";

  private final PrintStream err;
  private final int columns;
  private final Map<String, String> parts = new TreeMap<>();
  private List<String> live = List.of();
  private boolean asking;

  Screen(PrintStream err, int columns) {
    this.err = err;
    this.columns = columns;
  }

  boolean isTerminal() {
    return columns > 0;
  }

  synchronized void print(String text) {
    redraw(Text.harmless(text) + "\n", live);
  }

  /** Replaces the live lines. Elsewhere than on a terminal there are none. */
  synchronized void show(List<String> lines) {
    if (isTerminal()) {
      List<String> shown = new ArrayList<>(lines.stream().limit(MOST_LIVE_LINES).toList());
      if (lines.size() > shown.size()) {
        shown.add("and " + (lines.size() - shown.size()) + " more");
      }
      redraw("", shown.stream().map(this::fitted).toList());
    }
  }

  /** Replaces the live line of one among several runs; "" takes it away. */
  synchronized void showPart(String name, String line) {
    parts.compute(name, (_, _) -> line.isEmpty() ? null : line);
    show(asking ? List.of() : List.copyOf(parts.values()));
  }

  /** No live line is drawn over a question. */
  boolean undisturbed(BooleanSupplier question) {
    pause(true);
    try {
      return question.getAsBoolean();
    } finally {
      pause(false);
    }
  }

  private synchronized void pause(boolean on) {
    asking = on;
    show(on ? List.of() : List.copyOf(parts.values()));
  }

  /** In one write, which does not flicker. */
  private void redraw(String staying, List<String> next) {
    StringBuilder text = new StringBuilder(UP_AND_ERASE.repeat(live.size())).append(staying);
    next.forEach(line -> text.append(line).append('\n'));
    err.print(text);
    err.flush();
    live = next;
  }

  /** A line that wrapped would be erased only in part. */
  private String fitted(String line) {
    return Text.oneLine(line)
        .codePoints()
        .limit(columns - 1L)
        .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
        .toString();
  }
}
