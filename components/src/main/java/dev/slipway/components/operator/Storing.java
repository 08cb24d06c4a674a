package dev.slipway.components.operator;

import dev.slipway.core.json.Json;
import dev.slipway.core.plan.Step;
import dev.slipway.core.plan.Wait;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.client.Query;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Plans the writes that store a user's document for the operator, and those that remove it. */
record Storing(KubeClient client) {
  private static final String MANAGED_BY = "app.kubernetes.io/managed-by";
  private static final String SLIPWAY = "slipway";

  /** A step, and how a plan shows it. */
  record Write(Step step, List<String> details) {}

  /** Only what differs, each after the one before. */
  List<Write> store(
      JsonNode document, Map<String, String> annotations, Map<String, String> entries) {
    return Stream.of(crd(), catalogue(entries), configuration(document, annotations))
        .flatMap(Optional::stream)
        .toList();
  }

  /** The document goes first, so that an operator that still runs has nothing to act on. */
  List<Write> remove(boolean withCrd) {
    return Stream.of(
            removal(Stored.CONFIGURATIONS, Stored.CONFIGURATION),
            removal(Resource.CONFIG_MAPS, Stored.CATALOGUE),
            withCrd ? removal(Resource.CRDS, Stored.CRD) : Optional.<Write>empty())
        .flatMap(Optional::stream)
        .toList();
  }

  private Optional<Write> removal(Resource resource, Key key) {
    return client
        .get(resource, key)
        .filter(Storing::isOurs)
        .map(
            object ->
                write(
                    "Delete " + object,
                    object,
                    List.of("- " + object),
                    _ -> client.delete(resource, object)));
  }

  /** KubeSphere's own is left as it is. */
  private Optional<Write> crd() {
    KubeObject wanted = new KubeObject(Manifests.crd());
    Optional<KubeObject> live = client.get(Resource.CRDS, Stored.CRD);
    if (live.filter(
            it ->
                !isOurs(it)
                    || Json.same(it.spec().path("versions"), wanted.spec().path("versions")))
        .isPresent()) {
      return Optional.empty();
    }
    return Optional.of(
        write(
            "Define the kind ClusterConfiguration",
            wanted,
            List.of((live.isEmpty() ? "+ " : "~ ") + wanted),
            step -> {
              client.apply(Resource.CRDS, wanted.json());
              step.await(
                  new Wait(
                      "ClusterConfigurations to be served",
                      Duration.ofMinutes(1),
                      () -> {
                        client.list(Stored.CONFIGURATIONS, Query.ALL);
                        return Wait.Sighting.READY;
                      }));
            }));
  }

  private Optional<Write> catalogue(Map<String, String> entries) {
    return replacement(
        "Store the catalogue's entries for the operator",
        Resource.CONFIG_MAPS,
        Stored.CATALOGUE,
        object -> {
          object.remove("data");
          if (!entries.isEmpty()) {
            object.set("data", Json.tree(entries));
          }
        });
  }

  private Optional<Write> configuration(JsonNode document, Map<String, String> annotations) {
    return replacement(
        "Store the ClusterConfiguration for the operator",
        Stored.CONFIGURATIONS,
        Stored.CONFIGURATION,
        object -> {
          ObjectNode all = object.withObject("/metadata/annotations");
          all.remove(Annotations.on(new KubeObject(object)).keySet());
          annotations.forEach(all::put);
          JsonNode spec = document.path("spec");
          object.set("spec", spec.isObject() ? spec : Json.object());
        });
  }

  private Optional<Write> replacement(
      String description, Resource resource, Key key, Consumer<ObjectNode> edit) {
    Optional<KubeObject> live = client.get(resource, key);
    KubeObject wanted = new KubeObject(edited(live, resource.blank(key), edit));
    List<String> details =
        live.isEmpty()
            ? List.of("+ " + wanted)
            : differences("", live.get().json(), wanted.json())
                .map(path -> "~ " + wanted + ": " + path)
                .toList();
    Step.Action action =
        _ -> {
          Key namespace = Key.of(key.namespace());
          if (client.get(Resource.NAMESPACES, namespace).isEmpty()) {
            client.create(Resource.NAMESPACES, Resource.NAMESPACES.blank(namespace));
          }
          Optional<KubeObject> now = client.get(resource, key);
          ObjectNode next = edited(now, resource.blank(key), edit);
          var _ = now.isEmpty() ? client.create(resource, next) : client.update(resource, next);
        };
    return details.isEmpty()
        ? Optional.empty()
        : Optional.of(write(description, wanted, details, action));
  }

  private static ObjectNode edited(
      Optional<KubeObject> live, ObjectNode blank, Consumer<ObjectNode> edit) {
    ObjectNode object = live.map(KubeObject::copy).orElse(blank);
    object.withObject("/metadata/labels").put(MANAGED_BY, SLIPWAY);
    edit.accept(object);
    return object;
  }

  /** Paths alone, since values may be passwords. */
  private static Stream<String> differences(String path, JsonNode before, JsonNode after) {
    if (before.isObject() && after.isObject()) {
      Set<String> keys = new TreeSet<>(before.propertyNames());
      keys.addAll(after.propertyNames());
      String prefix = path.isEmpty() ? "" : path + ".";
      return keys.stream()
          .flatMap(key -> differences(prefix + key, before.path(key), after.path(key)));
    }
    // The API server drops some nulls.
    boolean same =
        (isUnset(before) || isUnset(after))
            ? isUnset(before) && isUnset(after)
            : Json.same(before, after);
    return same ? Stream.empty() : Stream.of(path);
  }

  private static boolean isUnset(JsonNode value) {
    return value.isMissingNode() || value.isNull();
  }

  private static boolean isOurs(KubeObject object) {
    return object.label(MANAGED_BY).equals(SLIPWAY);
  }

  private static Write write(
      String description, KubeObject object, List<String> details, Step.Action action) {
    String id = "operator/" + object.kind().name().toLowerCase(Locale.ROOT);
    return new Write(Step.of(id, Manifests.OWNER, description, action), details);
  }
}
