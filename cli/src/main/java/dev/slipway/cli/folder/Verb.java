package dev.slipway.cli.folder;

/** What a command does with a folder. */
public enum Verb {
  PLAN,
  APPLY,
  DELETE
}
