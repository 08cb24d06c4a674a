package dev.slipway.fleet.kinds;

import dev.slipway.core.json.Json;
import dev.slipway.fleet.api.work.BindingStatus.MemberStatus;
import dev.slipway.fleet.api.work.Health;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Quantity;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** PersistentVolumeClaims, which each member binds to a volume of its own. */
final class VolumeClaims implements Interpreter {
  @Override
  public void strip(ObjectNode manifest) {
    if (!new KubeObject(manifest).annotation(Volumes.BOUND_BY_CONTROLLER).isEmpty()) {
      Trees.remove(manifest.path("spec"), "volumeName");
    }
    Trees.removeAnnotations(
        manifest,
        Volumes.BOUND_BY_CONTROLLER,
        "pv.kubernetes.io/bind-completed",
        "volume.kubernetes.io/selected-node",
        "volume.kubernetes.io/storage-provisioner",
        "volume.beta.kubernetes.io/storage-provisioner");
  }

  @Override
  public void retain(ObjectNode manifest, KubeObject observed) {
    JsonNode spec = manifest.path("spec");
    if (spec.has("volumeName")) {
      Trees.copy(observed.spec(), spec, "volumeName");
    }
    // A volume that has grown on the member cannot shrink again.
    JsonNode wanted = spec.at("/resources/requests");
    JsonNode actual = observed.spec().at("/resources/requests");
    if (storage(wanted).compareTo(storage(actual)) < 0
        && storage(wanted).compareTo(storage(observed.status().path("capacity"))) <= 0) {
      Trees.copy(actual, wanted, "storage");
    }
  }

  private static BigDecimal storage(JsonNode quantities) {
    return Quantity.amounts(quantities).getOrDefault("storage", BigDecimal.ZERO);
  }

  @Override
  public Optional<ObjectNode> reflect(KubeObject observed) {
    return Optional.of(Trees.pick(observed.status(), "phase", "accessModes", "capacity"))
        .filter(status -> !status.isEmpty());
  }

  @Override
  public Health health(KubeObject observed) {
    return Json.text(observed.status().path("phase")).equals("Bound")
        ? Health.HEALTHY
        : Health.UNHEALTHY;
  }

  @Override
  public Optional<ObjectNode> aggregate(KubeObject template, List<MemberStatus> members) {
    Reports reports = Reports.of(template, members);
    return reports.stillPending()
        ? Optional.empty()
        : Optional.of(Json.object().put("phase", reports.firstPhase("Lost", "Pending", "Bound")));
  }
}
