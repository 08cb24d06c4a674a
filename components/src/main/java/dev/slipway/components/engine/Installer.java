package dev.slipway.components.engine;

import dev.slipway.core.finding.Failure;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.helm.Release;
import dev.slipway.kube.helm.Revision;
import dev.slipway.kube.object.KubeObject;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Installs, restores and verifies one release. Each is safe to stop at any point and run again. */
record Installer(KubeClient client, Workshop workshop, Draft draft) {
  /** Only for causes that the doctor does not know: large images take long. */
  static final Duration DEADLINE = Duration.ofMinutes(10);

  /** For what an API server does by itself. */
  static final Duration BRIEF = Duration.ofMinutes(2);

  void install(boolean takeOver, Watched step) throws InterruptedException {
    Release release = workshop.release(draft.unit());
    Groundwork groundwork = new Groundwork(client, draft);
    groundwork.lay(draft.rendered().crds(), step);
    groundwork.adopt();
    Map<String, String> labels = new TreeMap<>();
    Optional<Revision> latest = Revision.latest(client, draft.release());
    if (latest.isPresent()) {
      Served served = Served.by(client);
      Installed before = Installed.of(latest.get(), served);
      vigil().noteIfHealthy(latest.get());
      new Remover(client, workshop, before).spare(served, draft.rendered().objects());
      // Helm's way to drop a label.
      before.needs().forEach(need -> labels.put(Marks.NEEDS + need, "null"));
    }
    labels.putAll(draft.labels());
    try {
      // Helm waits for its hooks alone. All else is about to change.
      step.focus(draft.rendered().hooks());
      Background.await(
          step,
          "Helm to install " + draft,
          () -> workshop.helm().upgrade(client, release, labels, takeOver));
    } catch (Failure failure) {
      throw new Rollback(client, workshop, vigil()).after(failure, step);
    }
  }

  void restore(List<KubeObject> objects, List<KubeObject> crds, Watched step)
      throws InterruptedException {
    Groundwork groundwork = new Groundwork(client, draft);
    groundwork.lay(crds, step);
    groundwork.create(
        "the objects of " + draft,
        objects.stream().map(object -> Marks.asPartOf(draft.release(), object.json())).toList(),
        step);
  }

  void verify(Watched step) throws InterruptedException {
    try {
      vigil().await(step);
    } catch (Failure failure) {
      throw new Rollback(client, workshop, vigil()).after(failure, step);
    }
  }

  private Vigil vigil() {
    return new Vigil(client, draft.release(), draft.unit().checks());
  }
}
