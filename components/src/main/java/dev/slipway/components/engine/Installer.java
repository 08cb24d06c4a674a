package dev.slipway.components.engine;

import dev.slipway.components.stack.Unit;
import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.json.Json;
import dev.slipway.core.plan.StepContext;
import dev.slipway.core.plan.Wait;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.kube.client.ApiException;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.helm.Release;
import dev.slipway.kube.helm.Rendered;
import dev.slipway.kube.helm.Revision;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** Installs, restores and verifies one release. Each is safe to stop at any point and run again. */
record Installer(KubeClient client, Workshop workshop, Draft draft) {
  /** Only for causes that the doctor does not know: large images take long. */
  static final Duration DEADLINE = Duration.ofMinutes(10);

  private static final Duration BRIEF = Duration.ofMinutes(1);

  void install(boolean takeOver, StepContext step) throws InterruptedException {
    Release release = workshop.release(draft.unit());
    Rendered rendered = draft.rendered();
    prepareNamespaces(step);
    applyCrds(rendered.crds(), step);
    Optional<Revision> latest = Revision.latest(client, draft.release());
    Map<String, String> labels = new TreeMap<>();
    if (latest.isPresent()) {
      Served served = Served.by(client);
      Installed before = Installed.of(latest.get(), served);

      new Remover(client, workshop, before).spare(served, rendered.objects());
      // Helm's way to drop a label.
      before.needs().forEach(need -> labels.put(Marks.NEEDS + need, "null"));
    }
    labels.putAll(draft.labels());
    try {
      Background.await(
          step,
          "Helm to install " + draft,
          () -> workshop.helm().upgrade(client, release, labels, takeOver));
    } catch (Failure failure) {
      throw rolledBack(failure, step);
    }
  }

  void restore(List<KubeObject> objects, List<KubeObject> crds, StepContext step)
      throws InterruptedException {
    prepareNamespaces(step);
    applyCrds(crds, step);
    // Tried until it works, since an object's CRD or webhook may be on its way back too.
    step.await(
        new Wait(
            "the objects of " + draft + " to be accepted",
            BRIEF,
            () -> {
              for (KubeObject object : objects) {
                if (create(Marks.asPartOf(draft.release(), object.json())).terminating()) {
                  return Wait.Sighting.notYet(Ref.of(object) + " is still being deleted");
                }
              }
              return Wait.Sighting.READY;
            }));
  }

  void verify(StepContext step) throws InterruptedException {
    try {
      awaitHealth(step);
    } catch (Failure failure) {
      throw rolledBack(failure, step);
    }
  }

  private void awaitHealth(StepContext step) throws InterruptedException {
    Revision revision =
        Revision.latest(client, draft.release())
            .orElseThrow(
                () ->
                    new Failure(
                        Finding.error(
                            "release-gone",
                            draft.toString(),
                            "The release " + draft + " was removed meanwhile.",
                            "Run this again.")));
    List<Unit.Check> checks = draft.unit().checks();
    List<KubeObject> watched =
        revision.content().objects().stream()
            .filter(object -> Health.isWatched(object, checks))
            .toList();
    step.await(
        new Wait(
            draft + " to be healthy",
            DEADLINE,
            () ->
                watched.stream()
                    .flatMap(object -> lack(object, checks).stream())
                    .findFirst()
                    .map(Wait.Sighting::notYet)
                    .orElse(Wait.Sighting.READY)));
    String number = String.valueOf(revision.number());
    if (!number.equals(revision.labels().get(Marks.HEALTHY))) {
      revision.label(client, Marks.HEALTHY, number);
    }
  }

  private Optional<String> lack(KubeObject wanted, List<Unit.Check> checks) {
    Key key =
        new Key(
            wanted.namespace().isEmpty() ? draft.release().namespace() : wanted.namespace(),
            wanted.name());
    Resource resource = client.discovery().require(wanted.kind());
    Optional<KubeObject> live =
        client.get(resource, resource.namespaced() ? key : Key.of(key.name()));
    if (live.isEmpty() && !Lifetimes.isFleeting(wanted)) {
      throw new Failure(
          Finding.error(
              "object-gone",
              draft.toString(),
              "%s of %s was deleted meanwhile.".formatted(Ref.of(wanted), draft),
              "Run this again to restore it."));
    }
    return live.flatMap(
        object -> Health.lack(object, checks).map(lack -> Ref.of(object) + " " + lack));
  }

  /** Returns to the last revision that was healthy, if the release has moved on from one. */
  private Failure rolledBack(Failure cause, StepContext step) throws InterruptedException {
    Served served = Served.by(client);
    List<Revision> history = Revision.history(client, draft.release());
    if (history.isEmpty()) {
      return cause;
    }
    Installed failed = Installed.of(history.getLast(), served);
    int healthy = failed.healthyRevision();
    Optional<Installed> target =
        history.stream()
            .filter(it -> it.number() == healthy && healthy != failed.revision())
            .findFirst()
            .map(it -> Installed.of(it, served));
    if (target.isEmpty()) {
      return cause;
    }
    List<Finding> findings = new ArrayList<>(cause.findings());
    try {
      // What the failed revision has added may hold data by now.
      new Remover(client, workshop, failed).spare(served, target.get().objects());
      Background.await(
          step,
          "Helm to roll " + draft + " back",
          () -> workshop.helm().rollBack(client, draft.release(), healthy));
      StuckStatefulPods.release(client, target.get());
      awaitHealth(step);
      findings.add(
          Finding.warning(
              "rolled-back",
              draft.toString(),
              "The change to %s failed, so it was rolled back to revision %s, which is healthy."
                  .formatted(draft, healthy),
              "Mend the cause, and apply the change again."));
    } catch (Failure again) {
      findings.addAll(again.findings());
      findings.add(
          Finding.error(
              "rollback-failed",
              draft.toString(),
              "The change to %s failed, and going back to revision %s did not make it healthy."
                  .formatted(draft, healthy),
              "Mend the causes, and run this again."));
    }
    return new Failure(findings.stream().distinct().toList());
  }

  /** Waits out a namespace that is being deleted, since nothing can be made in it. */
  private void prepareNamespaces(StepContext step) throws InterruptedException {
    Map<String, ObjectNode> namespaces = new TreeMap<>();
    Stream.concat(
            Stream.of(draft.release().namespace()),
            draft.rendered().all().stream().map(KubeObject::namespace))
        .filter(name -> !name.isEmpty())
        .forEach(name -> namespaces.put(name, Resource.NAMESPACES.blank(Key.of(name))));
    List<String> own =
        draft.rendered().objects().stream()
            .filter(object -> Ref.of(object).is(Kinds.NAMESPACE))
            .map(KubeObject::name)
            .toList();
    for (Map.Entry<String, ObjectNode> namespace : namespaces.entrySet()) {
      Key key = Key.of(namespace.getKey());
      step.await(
          new Wait(
              "the namespace " + key,
              DEADLINE,
              () ->
                  new Wait.Sighting(
                      client
                          .get(Resource.NAMESPACES, key)
                          .filter(KubeObject::terminating)
                          .isEmpty(),
                      "it is being deleted")));
      create(namespace.getValue());
    }
    // Helm would refuse a Namespace of the chart's own that is there before it.
    for (String name : own) {
      if (client
          .get(Resource.NAMESPACES, Key.of(name))
          .filter(it -> Marks.releaseOf(it).isEmpty())
          .isPresent()) {
        client.merge(
            Resource.NAMESPACES, Key.of(name), Marks.asPartOf(draft.release(), Json.object()));
      }
    }
  }

  /** Helm installs these once and never upgrades them. Those of others are left as they are. */
  private void applyCrds(List<KubeObject> crds, StepContext step) throws InterruptedException {
    Remover.awaitGone(
        client,
        crds.stream()
            .flatMap(crd -> client.get(client.discovery().require(crd.kind()), crd.key()).stream())
            .filter(KubeObject::terminating)
            .toList(),
        step);
    for (KubeObject crd : crds) {
      Resource resource = client.discovery().require(crd.kind());
      if (client
          .get(resource, crd.key())
          .filter(it -> !it.label(Marks.STACK).equals(draft.stack()))
          .isEmpty()) {
        client.apply(
            resource, Marks.asKeptFor(draft.stack(), draft.component().name(), crd.json()));
      }
    }
    if (!crds.isEmpty()) {
      step.await(
          new Wait(
              "the CRDs of " + draft,
              BRIEF,
              () -> {
                // Helm goes by discovery, which trails a CRD's own condition.
                Served served = Served.by(client);
                return crds.stream()
                    .filter(
                        crd ->
                            Served.kindsOf(crd)
                                .anyMatch(kind -> served.find(kind.kind()).isEmpty()))
                    .findFirst()
                    .map(crd -> Wait.Sighting.notYet(Ref.of(crd) + " is not served"))
                    .orElse(Wait.Sighting.READY);
              }));
    }
  }

  /** Returns the one that exists, if there is one. */
  private KubeObject create(ObjectNode object) {
    KubeObject wanted = new KubeObject(object);
    Resource resource = client.discovery().require(wanted.kind());
    try {
      return client.get(resource, wanted.key()).orElseGet(() -> client.create(resource, object));
    } catch (ApiException e) {
      // Another component may just have made the same namespace.
      return client.get(resource, wanted.key()).orElseThrow(() -> e);
    }
  }
}
