package dev.slipway.doctor.rules.storage;

import dev.slipway.core.text.Prose;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.graph.Cause;
import dev.slipway.doctor.graph.Notes;
import dev.slipway.doctor.graph.Rule;
import dev.slipway.doctor.graph.Symptom;
import dev.slipway.doctor.view.Cluster;
import dev.slipway.kube.object.Condition;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Quantity;
import java.math.BigDecimal;
import java.util.Optional;

/** Claims that were asked to grow, and have not. */
final class Resizes implements Rule {
  @Override
  public void examine(Cluster cluster, Notes notes) {
    for (KubeObject object : cluster.all(Kinds.CLAIM)) {
      Claim claim = new Claim(object);
      BigDecimal capacity = Claim.storage(object.status().path("capacity"));
      if (claim.phase().equals("Bound")
          && capacity.signum() > 0
          && capacity.compareTo(claim.size()) < 0) {
        obstacle(cluster, claim)
            .ifPresent(
                why ->
                    notes.cause(
                        Cause.of(
                                "resize-stuck",
                                claim.ref(),
                                "%s requests %s but still has a capacity of %s: %s."
                                    .formatted(
                                        claim.ref(),
                                        Quantity.format(claim.size()),
                                        Quantity.format(capacity),
                                        why),
                                "Check that the driver of StorageClass %s can expand volumes and has the room, or copy the data to a larger claim."
                                    .formatted(claim.className()))
                            .warning()
                            .passing()
                            .always()));
      }
    }
  }

  /** A file system that waits for its next mount to grow is no trouble. */
  private static Optional<String> obstacle(Cluster cluster, Claim claim) {
    if (Condition.find(claim.object(), "FileSystemResizePending").isPresent()) {
      return Optional.empty();
    }
    return cluster.events(claim.ref()).stream()
        .findFirst()
        .flatMap(
            event ->
                switch (event.reason()) {
                  case "VolumeResizeFailed" ->
                      Optional.of("the resize fails with " + Prose.quote(event.message()));
                  case "ExternalExpanding" ->
                      Optional.of("no resizer has taken it up")
                          .filter(_ -> cluster.since(event.last()).compareTo(Symptom.PATIENCE) > 0);
                  default -> Optional.<String>empty();
                });
  }
}
