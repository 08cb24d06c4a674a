package dev.slipway.components.engine;

import dev.slipway.core.json.Json;
import dev.slipway.core.plan.StepContext;
import dev.slipway.core.plan.Wait;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.client.Query;
import dev.slipway.kube.helm.Revision;
import dev.slipway.kube.object.KubeObject;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Uninstalls one release, and keeps what holds data. */
record Remover(KubeClient client, Workshop workshop, Installed release) {
  void remove(StepContext step) throws InterruptedException {
    Served served = Served.by(client);
    spare(served, List.of());
    Background.await(
        step,
        "Helm to uninstall " + release,
        () -> workshop.helm().uninstall(client, release.release()));
    // What this one needed goes next, and may be the controller of a finalizer here.
    awaitGone(
        client,
        release.objects().stream()
            .flatMap(
                object ->
                    served
                        .find(object.kind())
                        .flatMap(resource -> client.get(resource, object.key()))
                        .stream())
            .filter(KubeObject::terminating)
            .toList(),
        step);
  }

  /**
   * Takes out of Helm's hands what it is about to delete but must not: whatever holds data, and
   * whatever has passed to another release. The former is marked, so that it can be found again.
   */
  void spare(Served served, List<KubeObject> staying) {
    Set<Ref> stay = staying.stream().map(Ref::of).collect(Collectors.toSet());
    Set<Ref> spared = new HashSet<>();
    List<KubeObject> kept = new ArrayList<>();
    for (KubeObject object :
        release.objects().stream().filter(it -> !stay.contains(Ref.of(it))).toList()) {
      Optional<KubeObject> live =
          served.find(object.kind()).flatMap(resource -> client.get(resource, object.key()));
      boolean anothers =
          live.flatMap(Marks::releaseOf)
              .filter(owner -> !owner.equals(release.release()))
              .isPresent();
      if (anothers || Lifetimes.isKept(object)) {
        spared.add(Ref.of(object));
        live.filter(_ -> !anothers).ifPresent(kept::add);
      }
      if (object.spec().has("volumeClaimTemplates")) {
        client.list(Kinds.CLAIM, Query.in(object.namespace())).stream()
            .filter(claim -> Lifetimes.isClaimOf(List.of(object), claim))
            .forEach(kept::add);
      }
    }
    for (KubeObject object : kept) {
      if (!release.stack().isEmpty() && !Ref.of(object).is(Kinds.NAMESPACE)) {
        client.merge(
            client.discovery().require(object.kind()),
            object.key(),
            Marks.asKeptFor(release.stack(), release.component(), Json.object()));
      }
    }
    Revision.disown(
        client,
        release.release(),
        object ->
            spared.contains(Ref.of(served.placed(List.of(object), release.release()).getFirst())));
  }

  static void purge(KubeClient client, List<KubeObject> objects, StepContext step)
      throws InterruptedException {
    objects.forEach(object -> client.delete(client.discovery().require(object.kind()), object));
    awaitGone(client, objects, step);
  }

  static void awaitGone(KubeClient client, List<KubeObject> objects, StepContext step)
      throws InterruptedException {
    if (objects.isEmpty()) {
      return;
    }
    step.await(
        new Wait(
            "deleted objects to go",
            Installer.DEADLINE,
            () ->
                objects.stream()
                    .filter(
                        object ->
                            client
                                .get(client.discovery().require(object.kind()), object.key())
                                .filter(it -> it.uid().equals(object.uid()))
                                .isPresent())
                    .findFirst()
                    .map(object -> Wait.Sighting.notYet(Ref.of(object) + " is still there"))
                    .orElse(Wait.Sighting.READY)));
  }
}
