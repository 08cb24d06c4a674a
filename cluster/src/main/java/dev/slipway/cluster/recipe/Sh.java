package dev.slipway.cluster.recipe;

import dev.slipway.core.text.Resources;
import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Builds shell text in which data stays data. */
public final class Sh {
  private static final String LIBRARY = resource("library.sh");

  /**
   * The variables that a placeholder can stand for: the node's own, two that containerd's item
   * sets, and what an instance learns from its cloud.
   */
  private static final List<String> BOUND_LATE =
      Stream.of(
              Stream.of("NODE_NAME", "NODE_IP", "NODE_IP6", "RESTRICT_OOM", "SELINUX"),
              Stream.of("ZONE", "BALANCER", "BOOT", "JOIN_TOKEN"),
              IntStream.rangeClosed(1, 9).mapToObj(number -> "MEMBER_" + number))
          .flatMap(names -> names)
          .toList();

  private Sh() {}

  /** One word that stands for exactly this text. */
  public static String quote(String text) {
    if (text.indexOf('\0') >= 0) {
      throw new IllegalArgumentException("a shell cannot hold a NUL character");
    }
    return "'" + text.replace("'", "'\\''") + "'";
  }

  /** As {@link #quote}, but {@link Node}'s placeholders become the node's own values. */
  public static String bind(String text) {
    String word = quote(text);
    for (String variable : BOUND_LATE) {
      word = word.replace(placeholder(variable), "'\"$" + variable + "\"'");
    }
    return word;
  }

  /** The placeholders that occur in the text. */
  static Stream<String> placeholdersIn(String text) {
    return BOUND_LATE.stream().map(Sh::placeholder).filter(text::contains);
  }

  /** Text that stands for the variable's value in a file of a recipe. */
  public static String placeholder(String variable) {
    if (!BOUND_LATE.contains(variable)) {
      throw new IllegalArgumentException(variable + " is not bound late");
    }
    return "@SLIPWAY_" + variable + "@";
  }

  /** One quoted word for each. */
  public static String words(Collection<String> texts) {
    return texts.stream().map(Sh::quote).collect(Collectors.joining(" "));
  }

  /** Succeeds if all of these simple commands do, with or without {@code set -e}. */
  public static String all(String... conditions) {
    return conditions.length == 0 ? "true" : String.join(" &&\n", conditions);
  }

  public static String lines(String... commands) {
    return String.join("\n", commands);
  }

  /** Sets an array. */
  public static String array(String name, Collection<String> texts) {
    return name + "=(" + words(texts) + ")";
  }

  /** The functions that every probe and action may use. */
  public static String library() {
    return LIBRARY;
  }

  /** A file that lies beside this package's classes. */
  static String resource(String name) {
    return Resources.text(Sh.class, name);
  }
}
