package dev.slipway.fleet.bind;

import dev.slipway.core.json.Json;
import dev.slipway.fleet.api.work.Binding;
import dev.slipway.fleet.binding.Bindings;
import dev.slipway.fleet.binding.Reach;
import dev.slipway.fleet.template.Content;
import dev.slipway.fleet.template.Ref;
import java.util.function.Consumer;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Changes to a stored binding's spec that need no template. */
record SpecEdits(Bindings bindings) {
  void forgetLeavers(Binding binding, Predicate<String> stays) {
    if (Reach.involved(binding.spec()).stream().allMatch(stays)) {
      return;
    }
    changeSpec(
        binding,
        spec -> {
          retain(spec.path("clusters"), "name", stays);
          retain(spec.path("gracefulEvictionTasks"), "fromCluster", stays);
          spec.path("requiredBy").forEach(parent -> retain(parent.path("clusters"), "name", stays));
        });
  }

  /** The write comes back as a change to the binding, and so as another reconciliation. */
  void changeSpec(Binding decidedOn, Consumer<ObjectNode> change) {
    // The board's binding may be older than the cache's, by writes to its status.
    bindings
        .of(Ref.of(decidedOn))
        .filter(latest -> Content.same(latest.object(), decidedOn.object()))
        .ifPresent(
            latest -> {
              ObjectNode object = latest.object().copy();
              change.accept(object.withObjectProperty("spec"));
              bindings.store(object);
            });
  }

  private static void retain(JsonNode list, String nameField, Predicate<String> stays) {
    if (list instanceof ArrayNode items) {
      items.removeIf(item -> !stays.test(Json.text(item.path(nameField))));
    }
  }
}
