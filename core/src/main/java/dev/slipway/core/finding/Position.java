package dev.slipway.core.finding;

/**
 * A place in a user's file.
 *
 * @param file the path as the user gave it
 * @param line counted from 1
 */
public record Position(String file, int line) {
  @Override
  public String toString() {
    return file + ":" + line;
  }
}
