package dev.slipway.components.engine;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.kube.client.ApiException;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.helm.Revision;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.KubeObject;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Returns a release to the last revision that was healthy, if it has moved on from one. */
record Rollback(KubeClient client, Workshop workshop, Vigil vigil) {
  /** The failure to report: the cause, and how the way back went. */
  Failure after(Failure cause, Watched step) throws InterruptedException {
    try {
      return attempt(cause, step);
    } catch (ApiException e) {
      Finding lost =
          Finding.error(
              "api-server-lost",
              vigil.release().toString(),
              "The API server failed while %s was being changed: %s."
                  .formatted(vigil.release(), e.getMessage()),
              "Ask `slipway doctor` why. Once the server is back, run this again: it finishes the change, or rolls it back.");
      return new Failure(Stream.concat(cause.findings().stream(), Stream.of(lost)).toList());
    }
  }

  private Failure attempt(Failure cause, Watched step) throws InterruptedException {
    Key release = vigil.release();
    List<Revision> history = Revision.history(client, release);
    if (history.isEmpty()) {
      return cause;
    }
    Served served = Served.by(client);
    Installed failed = Installed.of(history.getLast(), served);
    int healthy = failed.healthyRevision();
    Optional<Revision> target =
        history.stream()
            .filter(it -> it.number() == healthy && healthy != failed.revision())
            .findFirst();
    if (target.isEmpty()) {
      return cause;
    }
    List<Finding> findings = new ArrayList<>(cause.findings());
    try {
      goBack(failed, Installed.of(target.get(), served), served, step);
      findings.add(
          Finding.warning(
              "rolled-back",
              release.toString(),
              "The change to %s failed, so it was rolled back to revision %s, which is healthy."
                  .formatted(release, healthy),
              "Mend the cause, and apply the change again."));
    } catch (Failure again) {
      findings.addAll(again.findings());
      findings.add(
          Finding.error(
              "rollback-failed",
              release.toString(),
              "The change to %s failed, and going back to revision %s did not make it healthy."
                  .formatted(release, healthy),
              "Mend the causes, and run this again."));
    }
    return new Failure(findings.stream().distinct().toList());
  }

  private void goBack(Installed failed, Installed target, Served served, Watched step)
      throws InterruptedException {
    Key release = failed.release();
    // What the failed revision has added may hold data by now.
    new Remover(client, workshop, failed).spare(served, target.objects());
    // What it dropped may still exist, and Helm refuses to return to an object that it does not
    // expect.
    Set<Ref> listed = failed.objects().stream().map(Ref::of).collect(Collectors.toSet());
    List<KubeObject> dropped =
        target.objects().stream().filter(object -> !listed.contains(Ref.of(object))).toList();
    Revision.latest(client, release)
        .ifPresent(
            revision ->
                revision.rewrite(
                    client, objects -> Stream.concat(objects.stream(), dropped.stream()).toList()));
    step.focus(List.of());
    Background.await(
        step,
        "Helm to roll " + release + " back",
        () -> workshop.helm().rollBack(client, release, target.revision()));
    vigil.await(step);
  }
}
