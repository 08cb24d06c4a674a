package dev.slipway.components.verify;

import static java.util.Objects.requireNonNull;

import dev.slipway.core.json.Json;
import dev.slipway.core.parallel.Together;
import dev.slipway.core.plan.StepContext;
import dev.slipway.core.plan.Wait;
import dev.slipway.core.text.Sha256;
import dev.slipway.kube.client.ApiException;
import dev.slipway.kube.client.Call;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.client.Paths;
import dev.slipway.kube.client.Query;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.Kind;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Offers objects to an API server in a dry run. Only on a disposable server does it make the CRDs
 * and the namespaces that they need.
 */
final class Trial {
  /**
   * What the server said.
   *
   * @param refusals one for each object, with the server's words
   * @param unserved the kinds of objects that could not be offered
   */
  record Answer(List<String> refusals, List<String> unserved) {}

  private static final Duration PATIENCE = Duration.ofMinutes(3);
  private static final String DRY_RUN = "?dryRun=All&fieldValidation=Strict";

  private final KubeClient client;
  private final boolean disposable;
  private final Map<Kind, Resource> served = new HashMap<>();

  /**
   * Pins of one chart bring different CRDs of the same name, so one release has its turn at a time.
   */
  private final Lock turn = new ReentrantLock();

  /** A busy server drops connections if a chart's hundred objects come at once. */
  private final Semaphore calls = new Semaphore(4);

  private final Map<String, KubeObject> madeCrds = new HashMap<>();

  /** CRDs are large and slow to judge, and most proofs of a chart have the same. */
  private final Set<String> acceptedCrds = ConcurrentHashMap.newKeySet();

  Trial(KubeClient client, boolean disposable) {
    this.client = client;
    this.disposable = disposable;
    client
        .discovery()
        .catalog()
        .resources()
        .forEach(resource -> served.put(resource.kind(), resource));
  }

  /** Whether each object's kind is served, or has its CRD among the companions. */
  boolean covers(List<KubeObject> objects, List<KubeObject> companions) {
    return objects.stream()
        .map(KubeObject::kind)
        .allMatch(kind -> serves(kind) || companions.stream().anyMatch(crd -> defines(crd, kind)));
  }

  /** Whether the server knew the kind before any CRD was made. */
  private boolean serves(Kind kind) {
    return served.containsKey(kind);
  }

  /** The CRDs of the objects' kinds are looked for among the companions. */
  Answer offer(
      List<KubeObject> objects, String namespace, List<KubeObject> companions, StepContext step)
      throws InterruptedException {
    List<String> refusals = new ArrayList<>(refusals(objects, served, namespace));
    Map<Kind, KubeObject> crds = new LinkedHashMap<>();
    List<String> unserved = new ArrayList<>();
    for (Kind kind :
        objects.stream().map(KubeObject::kind).distinct().filter(it -> !serves(it)).toList()) {
      companions.stream()
          .filter(it -> disposable && defines(it, kind))
          .findFirst()
          .ifPresentOrElse(
              crd -> crds.put(kind, crd),
              () -> unserved.add(kind.apiVersion() + " " + kind.name()));
    }
    if (!crds.isEmpty()) {
      turn.lockInterruptibly();
      try {
        Map<Kind, Resource> made = new HashMap<>();
        for (Map.Entry<Kind, KubeObject> crd : crds.entrySet()) {
          made.put(crd.getKey(), make(crd.getValue(), crd.getKey(), step));
        }
        refusals.addAll(refusals(objects, made, namespace));
      } finally {
        turn.unlock();
      }
    }
    return new Answer(refusals, unserved);
  }

  /** Offers the objects of these kinds. */
  private List<String> refusals(
      List<KubeObject> objects, Map<Kind, Resource> kinds, String namespace)
      throws InterruptedException {
    List<KubeObject> known =
        objects.stream().filter(object -> kinds.containsKey(object.kind())).toList();
    return Together.each(
            known,
            object -> {
              calls.acquire();
              try {
                return refusal(requireNonNull(kinds.get(object.kind())), object, namespace);
              } finally {
                calls.release();
              }
            })
        .orFail()
        .values()
        .stream()
        .flatMap(Optional::stream)
        .toList();
  }

  private static boolean defines(KubeObject crd, Kind kind) {
    JsonNode spec = crd.spec();
    return crd.kind().equals(Resource.CRDS.kind())
        && Json.text(spec.at("/names/kind")).equals(kind.name())
        && Json.items(spec.path("versions"))
            .anyMatch(
                version ->
                    kind.apiVersion()
                        .equals(
                            Json.text(spec.path("group")) + "/" + Json.text(version.path("name"))));
  }

  private Resource make(KubeObject crd, Kind kind, StepContext step) throws InterruptedException {
    Resource resource =
        new Resource(
            kind,
            Json.text(crd.spec().at("/names/plural")),
            !Json.text(crd.spec().path("scope")).equals("Cluster"));
    KubeObject earlier = madeCrds.get(crd.name());
    if (earlier == null || !earlier.spec().equals(crd.spec())) {
      // An update would be refused where it drops a stored version, and takes effect only later.
      madeCrds.remove(crd.name());
      client.delete(Resource.CRDS, crd.key());
      step.await(
          new Wait(
              crd.name() + " to go",
              PATIENCE,
              () ->
                  new Wait.Sighting(
                      client.get(Resource.CRDS, crd.key()).isEmpty() && !answers(resource), "")));
      client.create(Resource.CRDS, crd.copy());
      madeCrds.put(crd.name(), crd);
    }
    step.await(
        new Wait(
            crd.name() + " to be served",
            PATIENCE,
            () -> new Wait.Sighting(answers(resource), "")));
    return resource;
  }

  private boolean answers(Resource resource) {
    try {
      client.list(resource, Query.ALL);
      return true;
    } catch (ApiException e) {
      if (e.unreachable()) {
        throw e;
      }
      return false;
    }
  }

  private Optional<String> refusal(Resource resource, KubeObject object, String usualNamespace) {
    String digest = resource.equals(Resource.CRDS) ? Sha256.of(Json.canonical(object.json())) : "";
    if (acceptedCrds.contains(digest)) {
      return Optional.empty();
    }
    String namespace =
        resource.namespaced()
            ? existing(object.namespace().isEmpty() ? usualNamespace : object.namespace())
            : "";
    ObjectNode placed = object.copy();
    placed.withObjectProperty("metadata").remove("namespace");
    try {
      client.bytes(
          Call.of("POST", Paths.collection(resource, namespace) + DRY_RUN)
              .json(placed)
              .within(PATIENCE));
    } catch (ApiException e) {
      if (e.unreachable() || e.status() == 401) {
        throw e;
      }
      // A name is found to be taken only after the object has passed.
      if (!e.reason().equals("AlreadyExists")) {
        return Optional.of(object.kind().name() + " " + object.name() + ": " + e.getMessage());
      }
    }
    if (!digest.isEmpty()) {
      acceptedCrds.add(digest);
    }
    return Optional.empty();
  }

  private String existing(String namespace) {
    if (client.get(Resource.NAMESPACES, Key.of(namespace)).isPresent()) {
      return namespace;
    }
    if (!disposable) {
      return "default";
    }
    var _ = client.applyIfAbsent(Resource.NAMESPACES, Resource.NAMESPACES.blank(Key.of(namespace)));
    return namespace;
  }
}
