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
import java.util.stream.Stream;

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
   * whatever is not this release's. The former is marked, so that it can be found again. Kinds that
   * the cluster has lost go too, since Helm would stumble over them.
   */
  void spare(Served served, List<KubeObject> staying) {
    Set<Ref> stay = staying.stream().map(Ref::of).collect(Collectors.toSet());
    List<KubeObject> going =
        release.objects().stream().filter(it -> !stay.contains(Ref.of(it))).toList();
    Set<Ref> spared = new HashSet<>();
    List<KubeObject> kept = new ArrayList<>(claimsOf(client, going));
    for (KubeObject object : going) {
      Optional<KubeObject> live =
          served.find(object.kind()).flatMap(resource -> client.get(resource, object.key()));
      boolean foreign =
          live.filter(it -> !Marks.releaseOf(it).equals(Optional.of(release.release())))
              .isPresent();
      if (foreign || Lifetimes.isKept(object)) {
        spared.add(Ref.of(object));
        live.filter(_ -> !foreign).ifPresent(kept::add);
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
    List<Revision> history = Revision.history(client, release.release());
    for (Revision revision : history) {
      // Helm goes by one of these two.
      if (revision.equals(history.getLast()) || revision.status().equals("deployed")) {
        revision.rewrite(
            client,
            objects ->
                served.placed(objects, release.release()).stream()
                    .filter(
                        object ->
                            !spared.contains(Ref.of(object)) && !served.hasLost(object.kind()))
                    .toList());
      }
    }
  }

  /**
   * The claims of the StatefulSets among the objects, and of those that an operator made of them.
   */
  static List<KubeObject> claimsOf(KubeClient client, List<KubeObject> objects) {
    List<KubeObject> claims = new ArrayList<>();
    for (String namespace :
        objects.stream()
            .map(KubeObject::namespace)
            .filter(name -> !name.isEmpty())
            .distinct()
            .toList()) {
      List<KubeObject> sets =
          Stream.concat(
                  objects.stream().filter(object -> Ref.of(object).is(Kinds.STATEFUL_SET)),
                  client.list(Kinds.STATEFUL_SET, Query.in(namespace)).stream()
                      .filter(set -> objects.stream().anyMatch(owner -> owns(owner, set))))
              .toList();
      client.list(Kinds.CLAIM, Query.in(namespace)).stream()
          .filter(claim -> Lifetimes.isClaimOf(sets, claim))
          .forEach(claims::add);
    }
    return claims;
  }

  private static boolean owns(KubeObject owner, KubeObject owned) {
    return owner.namespace().equals(owned.namespace())
        && Json.items(owned.metadata().path("ownerReferences"))
            .anyMatch(
                it ->
                    Json.text(it.path("kind")).equals(owner.kind().name())
                        && Json.text(it.path("name")).equals(owner.name()));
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
