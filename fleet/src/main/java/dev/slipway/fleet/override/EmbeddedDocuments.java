package dev.slipway.fleet.override;

import dev.slipway.fleet.api.policy.Overriders;
import java.util.List;
import tools.jackson.core.JacksonException;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.cfg.JsonNodeFeature;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Patches the JSON or YAML that a string field holds. */
final class EmbeddedDocuments {
  /** Reads numbers exactly, where a double would round those that no patch touches. */
  private static final JsonMapper EXACT =
      JsonMapper.builder()
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
          .build();

  private EmbeddedDocuments() {}

  static void override(ObjectNode manifest, Overriders.Embedded change) {
    if (!change.yaml().isEmpty()) {
      JsonPatch.rewriteString(manifest, change.fieldPath(), text -> patchYaml(text, change.yaml()));
    }
    if (!change.json().isEmpty()) {
      JsonPatch.rewriteString(manifest, change.fieldPath(), text -> patchJson(text, change.json()));
    }
  }

  private static String patchYaml(String text, List<Overriders.EmbeddedPatch> patches) {
    YamlDocument document = new YamlDocument(text);
    patch(document.tree(), patches);
    return document.write();
  }

  private static String patchJson(String text, List<Overriders.EmbeddedPatch> patches) {
    JsonNode tree;
    try {
      tree = EXACT.readTree(text);
    } catch (JacksonException e) {
      // The parser's own message quotes the text.
      TokenStreamLocation where = e.getLocation();
      throw new OverrideException(
          "it holds no valid JSON" + (where == null ? "" : " (line " + where.getLineNr() + ")"));
    }
    patch(tree, patches);
    return EXACT.writeValueAsString(tree);
  }

  private static void patch(JsonNode tree, List<Overriders.EmbeddedPatch> patches) {
    patches.forEach(
        patch -> JsonPatch.apply(tree, patch.operator(), patch.subPath(), patch.value()));
  }
}
