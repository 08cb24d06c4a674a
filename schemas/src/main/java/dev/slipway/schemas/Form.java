package dev.slipway.schemas;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a value of a user's file may be. */
sealed interface Form {
  enum Scalar implements Form {
    TEXT,
    BOOL,
    NUMBER,
    PORT,
    /** Only the value false. */
    FALSE,
    /** Whatever is written: the reader passes it on, or does not look inside. */
    ANY
  }

  /**
   * One of some words.
   *
   * @param tolerated those that are read, and that nobody should be led to write
   */
  record Choice(List<String> offered, List<String> tolerated) implements Form {}

  record ListOf(Form item) implements Form {}

  /** A map whose keys are the user's own. */
  record MapOf(Form value) implements Form {}

  /**
   * A map whose keys the format defines.
   *
   * @param others stands for every key that is not listed, where there may be any
   */
  record Mapping(List<Key> keys, @Nullable Key others) implements Form {}

  /** The mapping of a section of the {@link Outline}, which may hold itself. */
  record Named(String section) implements Form {}

  /** A map that has a short form. */
  record MapOr(Form map, Scalar scalar) implements Form {}
}
