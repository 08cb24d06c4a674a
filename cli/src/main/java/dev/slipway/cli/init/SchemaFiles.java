package dev.slipway.cli.init;

import dev.slipway.core.yaml.Sources;
import dev.slipway.schemas.Schemas;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** What schemas are called as files, and how editors are pointed at them. */
final class SchemaFiles {
  /** The schema that picks by apiVersion and kind. */
  static final String OF_ALL = name("slipway");

  /** In a starting folder. It is hidden, so that kubectl too passes over it. */
  static final String IN_FOLDER = ".schemas/" + OF_ALL;

  /** The YAML language server looks for it in each document, not once for a file. */
  static final String MODELINE = "# yaml-language-server: $schema=./" + IN_FOLDER + "\n";

  private SchemaFiles() {}

  static String name(String word) {
    return word + Sources.SCHEMA;
  }

  /** On one line: it is for programs, and half the size so. */
  static String text(JsonNode schema) {
    return schema + "\n";
  }

  /** By their paths in a starting folder. The settings cover files that have no modeline yet. */
  static Map<String, String> forEditors() {
    Map<String, String> files = new LinkedHashMap<>();
    files.put(IN_FOLDER, text(new Schemas(List.of()).ofAll()));
    files.put(
        ".vscode/settings.json",
        """
        {
          "yaml.schemas": {"./%s": ["*.yaml", "*.yml"]}
        }
        """
            .formatted(IN_FOLDER));
    return files;
  }
}
