package dev.slipway.components.engine;

import dev.slipway.core.json.Json;
import dev.slipway.core.plan.StepContext;
import dev.slipway.core.plan.Wait;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.helm.Revision;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** Makes what must be there before Helm runs: namespaces, and the CRDs that no release keeps. */
record Groundwork(KubeClient client, Draft draft) {
  void lay(List<KubeObject> crds, StepContext step) throws InterruptedException {
    List<ObjectNode> namespaces =
        Stream.concat(
                Stream.of(draft.release().namespace()),
                draft.rendered().all().stream().map(KubeObject::namespace))
            .filter(name -> !name.isEmpty())
            .distinct()
            .map(name -> Resource.NAMESPACES.blank(Key.of(name)))
            .toList();
    Remover.awaitGone(
        client,
        Stream.concat(namespaces.stream().map(KubeObject::new), crds.stream())
            .flatMap(object -> live(object).stream())
            .filter(KubeObject::terminating)
            .toList(),
        step);
    create("the namespaces of " + draft, namespaces, step);
    applyCrds(crds, step);
  }

  /**
   * Makes those that do not exist. It tries until that works, since an object's CRD or webhook may
   * be starting too.
   */
  void create(String what, List<ObjectNode> objects, StepContext step) throws InterruptedException {
    step.await(
        new Wait(
            what + " to be accepted",
            Installer.BRIEF,
            () -> {
              for (ObjectNode object : objects) {
                KubeObject wanted = new KubeObject(object);
                if (live(wanted)
                    .orElseGet(
                        () -> client.create(client.discovery().require(wanted.kind()), object))
                    .terminating()) {
                  return Wait.Sighting.notYet(Ref.of(wanted) + " is still being deleted");
                }
              }
              return Wait.Sighting.READY;
            }));
  }

  /**
   * Helm refuses what exists under another name than the release's, even where it is ours to give.
   */
  void adopt() {
    for (KubeObject wanted :
        draft.rendered().objects().stream().filter(Lifetimes::isKept).toList()) {
      live(wanted)
          .filter(object -> !Marks.releaseOf(object).equals(Optional.of(draft.release())))
          .filter(
              object ->
                  Marks.isKeptFor(draft, object)
                      || (Ref.of(object).is(Kinds.NAMESPACE) && isFree(object)))
          .ifPresent(
              object ->
                  client.merge(
                      client.discovery().require(object.kind()),
                      object.key(),
                      Marks.asPartOf(draft.release(), Json.object())));
    }
  }

  /** Slipway never deletes a namespace, so its releases can share one. */
  private boolean isFree(KubeObject namespace) {
    return Marks.releaseOf(namespace)
        .flatMap(release -> Revision.latest(client, release))
        .filter(revision -> !revision.labels().containsKey(Marks.STACK))
        .isEmpty();
  }

  /** Helm installs these once and never upgrades them. Those of others are left as they are. */
  private void applyCrds(List<KubeObject> crds, StepContext step) throws InterruptedException {
    List<KubeObject> ours =
        crds.stream()
            .filter(
                crd ->
                    live(crd).filter(it -> !it.label(Marks.STACK).equals(draft.stack())).isEmpty())
            .toList();
    if (ours.isEmpty()) {
      return;
    }
    ours.forEach(
        crd -> client.apply(Marks.asKeptFor(draft.stack(), draft.component().name(), crd.json())));
    step.await(
        new Wait(
            "the CRDs of " + draft,
            Installer.BRIEF,
            () -> {
              // Helm goes by discovery, which trails a CRD's own condition.
              Served served = Served.by(client);
              return ours.stream()
                  .filter(
                      crd ->
                          Served.kindsOf(crd).anyMatch(kind -> served.find(kind.kind()).isEmpty()))
                  .findFirst()
                  .map(crd -> Wait.Sighting.notYet(Ref.of(crd) + " is not served"))
                  .orElse(Wait.Sighting.READY);
            }));
  }

  private Optional<KubeObject> live(KubeObject wanted) {
    return client.get(client.discovery().require(wanted.kind()), wanted.key());
  }
}
