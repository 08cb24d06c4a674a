package dev.slipway.core.yaml;

/** How much input is read. Real files stay far below these; docs/environment.md states them. */
final class Limits {
  static final int MEBIBYTES = 16;
  static final int SIZE = MEBIBYTES << 20;
  static final int DEPTH = 200;

  /** Values in all documents together, with every alias counted as the copy that it stands for. */
  static final int VALUES = 1_000_000;

  private Limits() {}
}
