package dev.slipway.kube.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.text.Reasons;
import dev.slipway.core.yaml.Document;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;

/** A map in a kubeconfig, such as one cluster or one user, that knows its file and line. */
record Section(Path file, Document document, String pointer, String subject) {
  private static final int LARGEST_FILE = 4 << 20;

  JsonNode get(String field) {
    return document.root().at(pointer + "/" + field);
  }

  Section child(String field) {
    return new Section(file, document, pointer + "/" + field, subject);
  }

  Section about(String other) {
    return new Section(file, document, pointer, other);
  }

  /** The items of a list; none if it is absent. */
  List<Section> items(String field) {
    if (has(field) && !get(field).isArray()) {
      throw invalid(field, "`" + field + "` is not a list.", "Start each item with a dash.");
    }
    return IntStream.range(0, get(field).size()).mapToObj(i -> child(field + "/" + i)).toList();
  }

  boolean has(String field) {
    return get(field).isContainer() ? !get(field).isEmpty() : !text(field).isEmpty();
  }

  /** A scalar as it is spelled, so that a context called 1.20 keeps its name; "" if absent. */
  String text(String field) {
    return get(field).isNull() ? "" : document.sourceText(pointer + "/" + field).orElse("");
  }

  /** A path, which is relative to the kubeconfig that holds it. */
  Path path(String field) {
    try {
      return file.toAbsolutePath().resolveSibling(text(field));
    } catch (InvalidPathException _) {
      throw invalid(field, "`" + field + "` is not a path.", "Correct it.");
    }
  }

  /** The content of the file that a field names. */
  String fileText(String field) {
    try (InputStream in = Files.newInputStream(path(field))) {
      return new String(in.readNBytes(LARGEST_FILE), UTF_8);
    } catch (IOException e) {
      // The path is left out: a common slip is to put the key itself in this field.
      throw failure(
          "kubeconfig-file-unreadable",
          field,
          "Cannot read the file that `%s` names: %s."
              .formatted(field, Reasons.of(e).replace(text(field), "...")),
          "Check the path. A relative one starts at the kubeconfig's folder.");
    }
  }

  /**
   * PEM from the file that a field names, or from its {@code -data} twin; "" if neither is set.
   *
   * @param check throws IllegalArgumentException if the PEM is of the wrong kind
   */
  String pem(String field, Consumer<String> check) {
    String inline = field + "-data";
    if (has(field) && has(inline)) {
      throw invalid(field, "Both `%s` and `%s` are set.".formatted(field, inline), "Remove one.");
    }
    if (!has(field) && !has(inline)) {
      return "";
    }
    String used = has(field) ? field : inline;
    String pem = has(field) ? fileText(field) : decoded(inline);
    try {
      check.accept(pem);
      return pem;
    } catch (IllegalArgumentException e) {
      throw invalid(
          used,
          "`%s` is unusable: %s.".formatted(used, e.getMessage()),
          "Get a fresh kubeconfig from the cluster.");
    }
  }

  private String decoded(String field) {
    try {
      return new String(Base64.getDecoder().decode(text(field).replaceAll("\\s", "")), UTF_8);
    } catch (IllegalArgumentException _) {
      throw invalid(
          field,
          "`" + field + "` is not base64.",
          "If the file came from `kubectl config view`, run that again with --raw.");
    }
  }

  Failure invalid(String field, String message, String fix) {
    return failure("kubeconfig-invalid", field, message, fix);
  }

  Failure failure(String code, String field, String message, String fix) {
    return new Failure(
        Finding.error(code, subject, message, fix).at(document.position(pointer + "/" + field)));
  }
}
