package dev.slipway.core.yaml;

import dev.slipway.core.finding.Finding;
import dev.slipway.core.finding.Position;
import java.util.List;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;

/** Findings about YAML. The parser's own messages quote the input, so none is passed on. */
final class Problems {
  /** What to say when the parser's message holds the clue. */
  private record Wording(String clue, String code, String message, String fix) {}

  private static final String SYNTAX = "yaml-syntax";
  private static final String QUOTE_IT = "Put the value in single quotes.";
  private static final String CHECK_INDENTATION =
      "Check the indentation, and the quotes and brackets, here and on the lines above.";
  private static final Wording OTHER =
      new Wording("", SYNTAX, "This is not valid YAML.", CHECK_INDENTATION);
  private static final List<Wording> WORDINGS =
      List.of(
          new Wording("(TAB)", "yaml-tab", "A tab is used to indent.", "Indent with spaces."),
          new Wording("escape", SYNTAX, "A backslash starts no known escape.", QUOTE_IT),
          new Wording("quoted scalar", SYNTAX, "A quote is never closed.", "Close the quote."),
          new Wording("simple key", SYNTAX, "A key lacks its colon.", "Write it as `key: value`."),
          new Wording(
              "mapping values are not allowed",
              SYNTAX,
              "A colon stands where no key can start.",
              "Check the indentation, or put the value in quotes if it holds a colon."),
          new Wording(
              "cannot start any token",
              SYNTAX,
              "A value starts with a character that YAML reserves.",
              QUOTE_IT),
          new Wording(
              "parsing a flow",
              SYNTAX,
              "A bracket or brace is not closed, or a comma is missing.",
              "Check the list or map that ends here."),
          new Wording(
              "parsing a block",
              SYNTAX,
              "This does not line up with the entries before it.",
              CHECK_INDENTATION));

  private Problems() {}

  static Finding at(Position where, String code, String message, String fix) {
    return Finding.error(code, where.file(), "Line " + where.line() + ": " + message, fix)
        .at(where);
  }

  static Finding syntax(String file, MarkedYamlEngineException e) {
    String said = e.getContext() + " " + e.getProblem();
    Wording wording =
        WORDINGS.stream().filter(known -> said.contains(known.clue())).findFirst().orElse(OTHER);
    // These two are noticed only later, so the place to show is where they began.
    boolean began = said.contains("a quoted scalar") || said.contains("simple key");
    int line =
        (began ? e.getContextMark() : e.getProblemMark()).map(mark -> mark.getLine() + 1).orElse(1);
    return at(new Position(file, line), wording.code(), wording.message(), wording.fix());
  }

  static Finding unparsed(Position where) {
    return at(where, OTHER.code(), OTHER.message(), OTHER.fix());
  }

  static Finding tooLarge(String file) {
    return Finding.error(
        "yaml-too-large",
        file,
        "The input is larger than " + Limits.MEBIBYTES + " MiB.",
        "Check that this is the right file, or split it.");
  }
}
