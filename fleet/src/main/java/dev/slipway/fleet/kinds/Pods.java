package dev.slipway.fleet.kinds;

import dev.slipway.core.json.Json;
import dev.slipway.fleet.api.work.BindingStatus.MemberStatus;
import dev.slipway.fleet.api.work.Health;
import dev.slipway.kube.object.KubeObject;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Bare pods. Admission adds to their spec on each server, and little of it may change later. */
final class Pods implements Interpreter {
  private static final List<String> CONTAINER_LISTS = List.of("initContainers", "containers");

  @Override
  public Optional<String> podSpecPath() {
    return Optional.of("/spec");
  }

  @Override
  public OptionalInt replicas(KubeObject template) {
    return OptionalInt.of(1);
  }

  @Override
  public void strip(ObjectNode manifest) {
    JsonNode spec = manifest.path("spec");
    // A member works the first three out from its own classes, and refuses other values.
    Trees.remove(spec, "priority", "preemptionPolicy", "overhead", "ephemeralContainers");
    Predicate<JsonNode> hubToken =
        item -> Json.text(item.path("name")).matches("kube-api-access-[a-z0-9]{5}");
    Trees.removeItems(spec, "volumes", hubToken);
    for (String list : CONTAINER_LISTS) {
      spec.path(list).forEach(container -> Trees.removeItems(container, "volumeMounts", hubToken));
    }
  }

  @Override
  public void retain(ObjectNode manifest, KubeObject observed) {
    JsonNode spec = manifest.path("spec");
    JsonNode actual = observed.spec();
    for (String field : List.of("serviceAccountName", "serviceAccount", "nodeSelector")) {
      Trees.copy(actual, spec, field);
    }
    Trees.unite(
        spec,
        actual,
        "tolerations",
        item -> Trees.pick(item, "key", "operator", "value", "effect"));
    Trees.unite(spec, actual, "volumes", item -> item.path("name"));
    for (String list : CONTAINER_LISTS) {
      for (JsonNode container : spec.path(list)) {
        JsonNode twin = Trees.find(actual.path(list), "name", Json.text(container.path("name")));
        Trees.unite(container, twin, "volumeMounts", item -> item.path("mountPath"));
      }
    }
    // A gate that the member has lifted cannot be put back.
    Trees.removeItems(
        spec,
        "schedulingGates",
        gate -> Json.items(actual.path("schedulingGates")).noneMatch(gate::equals));
  }

  @Override
  public Optional<ObjectNode> reflect(KubeObject observed) {
    return PodStatus.reflect(observed.status());
  }

  @Override
  public Health health(KubeObject observed) {
    String phase = Json.text(observed.status().path("phase"));
    return phase.equals("Succeeded")
            || (phase.equals("Running") && Conditions.holds(observed.status(), "Ready"))
        ? Health.HEALTHY
        : Health.UNHEALTHY;
  }

  @Override
  public Optional<ObjectNode> aggregate(KubeObject template, List<MemberStatus> members) {
    return PodStatus.aggregate(Reports.of(template, members));
  }
}
