package dev.slipway.fleet.api.policy;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.slipway.fleet.api.schema.Check;
import dev.slipway.fleet.api.schema.Doc;
import dev.slipway.fleet.api.schema.Holds;
import dev.slipway.fleet.api.schema.MaxSize;
import dev.slipway.fleet.api.schema.OneOf;
import dev.slipway.fleet.api.schema.Required;
import dev.slipway.fleet.api.schema.Syntax;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The seven ways to change a manifest, in the order in which they run. */
public record Overriders(
    @Doc("Changes the registry, repository or tag of images.") List<Image> imageOverrider,
    @Doc("Adds to, or removes from, a container's command.") List<Words> commandOverrider,
    @Doc("Adds to, or removes from, a container's arguments.") List<Words> argsOverrider,
    @Doc("Changes the object's own labels.") List<Entries> labelsOverrider,
    @Doc("Changes the object's own annotations.") List<Entries> annotationsOverrider,
    @Doc("Patches the JSON or YAML that a string field holds.") @MaxSize(256)
        List<Embedded> fieldOverrider,
    @Doc("JSON Patch operations. They run last.") @MaxSize(512) List<Plaintext> plaintext) {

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
      @Doc("Picks one image. Without it, every container's is changed.")
          @Nullable ImagePredicate predicate,
      @Doc("The part of the image's name to change.") @Required ImageComponent component,
      @Doc("add appends to the part, replace sets it, remove drops it.") @Required
          Operator operator,
      @Doc("The text to append or set.") String value) {}

  public record ImagePredicate(
      @Doc("A JSON pointer to the field that holds the image.")
          @Required
          @Holds(Syntax.JSON_POINTER)
          String path) {}

  /** Adds to, or removes from, a container's command or arguments. */
  public record Words(
      @Doc("The container to change.") @Required String containerName,
      @Doc("add appends the words, remove drops those that are equal.")
          @Required
          @OneOf({"add", "remove"})
          Operator operator,
      @Doc("The words.") List<String> value) {}

  /** Changes the object's own labels or annotations. */
  public record Entries(
      @Doc("add sets keys; replace and remove skip those that are absent.") @Required
          Operator operator,
      @Doc("The keys and their values.") @Required Map<String, String> value) {}

  /** Patches the JSON or YAML that a string field holds. */
  @Check(
      rule = "!has(self.json) || !has(self.yaml) || size(self.json) == 0 || size(self.yaml) == 0",
      message = "a field holds either JSON or YAML: give json or yaml, not both")
  public record Embedded(
      @Doc("A JSON pointer to the string field.") @Required @Holds(Syntax.JSON_POINTER)
          String fieldPath,
      @Doc("The changes, if the field holds JSON.") List<EmbeddedPatch> json,
      @Doc("The changes, if the field holds YAML.") List<EmbeddedPatch> yaml) {}

  public record EmbeddedPatch(
      @Doc("A JSON pointer within the field's document.") @Required @Holds(Syntax.JSON_POINTER)
          String subPath,
      @Doc("The JSON Patch operation.") @Required Operator operator,
      @Doc("The value to add or set.") @Nullable JsonNode value) {}

  /** One JSON Patch operation. */
  @Check(
      rule = "self.path.startsWith('/')",
      message = "path is not a JSON pointer: write it like /spec/replicas")
  public record Plaintext(
      @Doc("A JSON pointer, in which ~1 stands for / and ~0 for ~.")
          @Required
          @Holds(Syntax.JSON_POINTER)
          String path,
      @Doc("The JSON Patch operation.") @Required Operator operator,
      @Doc("The value to add or set.") @Nullable JsonNode value) {}
}
