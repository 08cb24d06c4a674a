package dev.slipway.fleet.kinds;

import dev.slipway.core.json.Json;
import dev.slipway.fleet.api.work.BindingStatus.MemberStatus;
import dev.slipway.kube.object.KubeObject;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/** PersistentVolumes, which each member binds to its own copy of a claim. */
final class Volumes implements Interpreter {
  static final String BOUND_BY_CONTROLLER = "pv.kubernetes.io/bound-by-controller";

  @Override
  public void strip(ObjectNode manifest) {
    // With the uid of a claim that it never had, a member would release the volume.
    Trees.remove(manifest.at("/spec/claimRef"), "uid", "resourceVersion");
    Trees.removeAnnotations(manifest, BOUND_BY_CONTROLLER);
  }

  @Override
  public void retain(ObjectNode manifest, KubeObject observed) {
    if (observed.spec().path("claimRef").has("uid")) {
      Trees.copy(observed.spec(), manifest.path("spec"), "claimRef");
    }
  }

  @Override
  public Optional<ObjectNode> reflect(KubeObject observed) {
    return Optional.of(Trees.pick(observed.status(), "phase", "reason", "message"))
        .filter(status -> !status.isEmpty());
  }

  @Override
  public Optional<ObjectNode> aggregate(KubeObject template, List<MemberStatus> members) {
    Reports reports = Reports.of(template, members);
    if (reports.stillPending()) {
      return Optional.empty();
    }
    String phase = reports.firstPhase("Failed", "Pending", "Available", "Bound", "Released");
    // The server dates a new phase itself.
    ObjectNode status =
        phase.equals(Json.text(template.status().path("phase")))
            ? Trees.pick(template.status(), "lastPhaseTransitionTime")
            : Json.object();
    return Optional.of(status.put("phase", phase));
  }
}
