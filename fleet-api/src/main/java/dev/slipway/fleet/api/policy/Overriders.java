package dev.slipway.fleet.api.policy;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The seven ways to change a manifest, in the order in which they run. */
public record Overriders(
    List<Image> imageOverrider,
    List<Words> commandOverrider,
    List<Words> argsOverrider,
    List<Entries> labelsOverrider,
    List<Entries> annotationsOverrider,
    List<Embedded> fieldOverrider,
    List<Plaintext> plaintext) {

  public enum Operator {
    @JsonProperty("add")
    ADD,
    @JsonProperty("remove")
    REMOVE,
    @JsonProperty("replace")
    REPLACE
  }

  public enum ImageComponent {
    @JsonProperty("Registry")
    REGISTRY,
    @JsonProperty("Repository")
    REPOSITORY,
    @JsonProperty("Tag")
    TAG
  }

  /** Changes one part of an image's name: at the predicate's path, or else in every container. */
  public record Image(
      @Nullable ImagePredicate predicate,
      ImageComponent component,
      Operator operator,
      String value) {}

  public record ImagePredicate(String path) {}

  /** Adds to, or removes from, a container's command or arguments. */
  public record Words(String containerName, Operator operator, List<String> value) {}

  /** Changes the object's own labels or annotations. */
  public record Entries(Operator operator, Map<String, String> value) {}

  /** Patches the JSON or YAML that a string field holds. */
  public record Embedded(String fieldPath, List<EmbeddedPatch> json, List<EmbeddedPatch> yaml) {}

  public record EmbeddedPatch(String subPath, Operator operator, @Nullable JsonNode value) {}

  /** One JSON Patch operation. */
  public record Plaintext(String path, Operator operator, @Nullable JsonNode value) {}
}
