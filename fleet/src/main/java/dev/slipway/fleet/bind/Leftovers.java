package dev.slipway.fleet.bind;

import dev.slipway.core.json.Json;
import dev.slipway.fleet.binding.Board;
import dev.slipway.fleet.binding.Delivery;
import dev.slipway.fleet.template.Templates;
import dev.slipway.kube.object.KubeObject;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.node.ObjectNode;

/**
 * The copies that a deleted binding could not remove, since their members are away or suspended. A
 * template that is made anew must not wait for those, so its binding takes them over. Both bindings
 * have one name: between the two, this record is kept on the template.
 *
 * @param bindingId the permanent id that the copies carry, and that the new binding inherits
 */
record Leftovers(int version, String bindingId, List<String> clusters) {
  static final String ANNOTATION = "slipway.dev/leftovers";
  private static final int VERSION = 1;
  private static final Pattern ID =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

  /** Empty while a removal may yet succeed, and for copies that were never to be deleted. */
  static Optional<Leftovers> of(Board.Entry removal) {
    List<String> left =
        removal.deliveries().entrySet().stream()
            .filter(delivery -> !delivery.getValue().equals(Delivery.REMOVED))
            .map(Map.Entry::getKey)
            .toList();
    boolean stuck =
        left.stream()
            .flatMap(cluster -> removal.deliveryTo(cluster).stream())
            .allMatch(delivery -> delivery.state() == Delivery.State.WAITING);
    return stuck && !removal.workload().binding().spec().preserveResourcesOnDeletion()
        ? Optional.of(new Leftovers(VERSION, removal.workload().ownerLabel().getValue(), left))
        : Optional.empty();
  }

  /** A record that is damaged reads as none. */
  static Optional<Leftovers> on(KubeObject template) {
    try {
      return Optional.of(template.annotation(ANNOTATION))
          .filter(text -> text.startsWith("{"))
          .map(text -> Json.read(Json.parse(text), Leftovers.class))
          .filter(read -> read.version == VERSION && ID.matcher(read.bindingId).matches());
    } catch (JacksonException _) {
      return Optional.empty();
    }
  }

  void noteOn(KubeObject template, Templates templates) {
    if (!on(template).equals(Optional.of(this))) {
      templates.patchMetadata(template, patch(Json.tree(this).toString()));
    }
  }

  /** For when the new binding is stored. Returns the template as it then is. */
  static KubeObject clear(KubeObject template, Templates templates) {
    return template.annotation(ANNOTATION).isEmpty()
        ? template
        : templates.patchMetadata(template, patch(null));
  }

  private static ObjectNode patch(@Nullable String value) {
    ObjectNode metadata = Json.object();
    metadata.putObject("annotations").put(ANNOTATION, value);
    return metadata;
  }
}
