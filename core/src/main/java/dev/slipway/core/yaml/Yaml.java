package dev.slipway.core.yaml;

import dev.slipway.core.finding.Failure;
import java.nio.file.Path;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.NullNode;

/**
 * Reads and writes YAML, and so JSON too. Bad input throws a {@link Failure} whose findings give
 * the line but never quote it, since it may hold a password.
 */
public final class Yaml {
  private static final String UNNAMED = "input";

  private Yaml() {}

  /** The only document of the text, or a null node if there is none. */
  public static JsonNode parse(String text) {
    List<Document> documents = read(UNNAMED, text);
    if (documents.size() > 1) {
      throw new Failure(
          Problems.at(
              documents.get(1).position(""),
              "yaml-several-documents",
              "A second document starts where only one is expected.",
              "Remove all documents but one."));
    }
    return documents.isEmpty() ? NullNode.getInstance() : documents.getFirst().root();
  }

  /** Every document that is not empty. */
  public static List<JsonNode> parseAll(String text) {
    return read(UNNAMED, text).stream().map(Document::root).toList();
  }

  /**
   * As {@link #parseAll}, for what templates print: of two equal keys the last counts, as in Helm.
   */
  public static List<JsonNode> parseGenerated(String text) {
    return new TreeReader(UNNAMED, true)
        .read(SourceText.prepared(UNNAMED, text)).stream().map(Document::root).toList();
  }

  /** The documents of a file in UTF-8 or UTF-16, without the empty ones. */
  public static List<Document> read(Path file) {
    return read(file.toString(), SourceText.of(file));
  }

  /** The text of a file in UTF-8 or UTF-16, for those who keep it beside its documents. */
  public static String text(Path file) {
    return SourceText.of(file);
  }

  /** The documents of a text, without the empty ones. Positions bear the given name. */
  public static List<Document> read(String name, String text) {
    return new TreeReader(name, false).read(SourceText.prepared(name, text));
  }

  /** One document in block style, which readers of YAML 1.1 and 1.2 understand alike. */
  public static String write(JsonNode tree) {
    return TreeWriter.write(tree);
  }
}
