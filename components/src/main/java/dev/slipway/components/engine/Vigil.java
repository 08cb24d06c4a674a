package dev.slipway.components.engine;

import dev.slipway.components.stack.Unit;
import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.plan.Wait;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.helm.Revision;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.KubeObject;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Watches a release's health, and marks the revision that has it as the one to return to. */
record Vigil(KubeClient client, Key release, List<Unit.Check> checks) {
  void await(Watched step) throws InterruptedException {
    Revision revision =
        Revision.latest(client, release)
            .orElseThrow(
                () -> gone("release-gone", "The release " + release + " was removed meanwhile."));
    Installed installed = Installed.of(revision, Served.by(client));
    boolean proven = installed.healthyRevision() == installed.revision();
    if (!proven) {
      StuckStatefulPods.release(client, installed);
    }
    step.focus(installed.objects());
    step.await(new Wait(release + " to be healthy", Installer.DEADLINE, () -> look(installed)));
    if (!proven) {
      mark(revision);
    }
  }

  /** Gives a way back to a release that was installed without a wait, or by someone else. */
  void noteIfHealthy(Revision revision) {
    Installed installed = Installed.of(revision, Served.by(client));
    if (installed.status().equals("deployed")
        && installed.healthyRevision() != installed.revision()
        && watched(installed)
            .allMatch(
                object ->
                    live(object).filter(it -> Health.lack(it, checks).isEmpty()).isPresent())) {
      mark(revision);
    }
  }

  private void mark(Revision revision) {
    revision.label(client, Marks.HEALTHY, String.valueOf(revision.number()));
  }

  private Wait.Sighting look(Installed installed) {
    for (KubeObject wanted : watched(installed).toList()) {
      Optional<KubeObject> live = live(wanted);
      if (live.isEmpty() && !Lifetimes.isFleeting(wanted)) {
        if (client.discovery().find(wanted.kind()).isEmpty()) {
          return Wait.Sighting.notYet(wanted.kind() + " is not served");
        }
        throw gone(
            "object-gone", "%s of %s was deleted meanwhile.".formatted(Ref.of(wanted), release));
      }
      Optional<String> lack = live.flatMap(object -> Health.lack(object, checks));
      if (lack.isPresent()) {
        return Wait.Sighting.notYet(Ref.of(wanted) + " " + lack.get());
      }
    }
    return Wait.Sighting.READY;
  }

  private Stream<KubeObject> watched(Installed installed) {
    return installed.objects().stream().filter(object -> Health.isWatched(object, checks));
  }

  private Optional<KubeObject> live(KubeObject wanted) {
    return client
        .discovery()
        .find(wanted.kind())
        .flatMap(
            resource ->
                client.get(resource, resource.namespaced() ? wanted.key() : Key.of(wanted.name())));
  }

  private Failure gone(String code, String message) {
    return new Failure(
        Finding.error(code, release.toString(), message, "Run this again to restore it."));
  }
}
