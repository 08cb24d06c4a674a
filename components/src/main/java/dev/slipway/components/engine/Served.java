package dev.slipway.components.engine;

import dev.slipway.cluster.spec.Version;
import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.json.Json;
import dev.slipway.core.text.Prose;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.kube.client.Call;
import dev.slipway.kube.client.Discovery;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.Kind;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * What a cluster serves.
 *
 * @param asked whether a cluster said so; if not, any kind may be served
 * @param resources by kind and version
 * @param unanswered the API versions that are registered but did not answer
 */
record Served(
    Version version, boolean asked, Map<Kind, Resource> resources, Set<String> unanswered) {
  private static final Pattern RELEASE = Pattern.compile("v?\\d+\\.\\d+\\.\\d+");

  static Served offline(Version version) {
    return new Served(version, false, Map.of(), Set.of());
  }

  static Served by(KubeClient client) {
    // Distributions append their own marks, such as +k3s1.
    String reported = Json.text(client.call(Call.get("/version")).path("gitVersion"));
    Matcher release = RELEASE.matcher(reported);
    Version version =
        Version.parse(release.lookingAt() ? release.group() : "")
            .orElseThrow(
                () ->
                    new Failure(
                        Finding.error(
                            "version-unknown",
                            client.endpoint().url(),
                            "The server gives its version as " + Prose.quote(reported) + ".",
                            "Check that the kubeconfig names a Kubernetes cluster.")));
    Discovery.Catalog catalog = client.discovery().catalog();
    Map<Kind, Resource> resources = new LinkedHashMap<>();
    catalog.resources().forEach(resource -> resources.put(resource.kind(), resource));
    return new Served(version, true, resources, catalog.unknown());
  }

  Optional<Resource> find(Kind kind) {
    return Optional.ofNullable(resources.get(kind));
  }

  /** Whether it is certain that the cluster does not serve the kind. */
  boolean hasLost(Kind kind) {
    return asked && !resources.containsKey(kind) && !unanswered.contains(kind.apiVersion());
  }

  /** As a chart's {@code .Capabilities} has them. */
  List<String> capabilities() {
    // Helm alone knows no kinds, and a chart that asks for one would fall back on a removed
    // version.
    Stream<Kind> usual = asked ? Stream.empty() : Kinds.ALL.stream().map(Resource::kind);
    return Stream.concat(resources.keySet().stream(), usual)
        .flatMap(kind -> Stream.of(kind.apiVersion(), kind.apiVersion() + "/" + kind.name()))
        .distinct()
        .sorted()
        .toList();
  }

  /** Gives objects the namespace that they would get in a release: charts often leave it out. */
  List<KubeObject> placed(List<KubeObject> objects, Key release) {
    Set<String> unspaced = new HashSet<>();
    Stream.concat(Kinds.ALL.stream(), resources.values().stream())
        .filter(resource -> !resource.namespaced())
        .forEach(resource -> unspaced.add(Ref.kindOf(resource.kind())));
    return objects.stream()
        .map(
            object -> {
              String wanted =
                  object.namespace().isEmpty() ? release.namespace() : object.namespace();
              String namespace = unspaced.contains(Ref.kindOf(object.kind())) ? "" : wanted;
              if (namespace.equals(object.namespace())) {
                return object;
              }
              ObjectNode moved = object.copy();
              ObjectNode metadata = moved.withObjectProperty("metadata");
              var _ =
                  namespace.isEmpty()
                      ? metadata.remove("namespace")
                      : metadata.put("namespace", namespace);
              return new KubeObject(moved);
            })
        .toList();
  }

  /** With the kinds that these objects would define. */
  Served with(List<KubeObject> objects) {
    Map<Kind, Resource> all = new LinkedHashMap<>(resources);
    objects.stream()
        .filter(object -> Ref.of(object).is(Kinds.CRD))
        .flatMap(Served::kindsOf)
        .forEach(resource -> all.putIfAbsent(resource.kind(), resource));
    return new Served(version, asked, all, unanswered);
  }

  /** What a CRD has a cluster serve. */
  static Stream<Resource> kindsOf(KubeObject crd) {
    JsonNode spec = crd.spec();
    return Json.items(spec.path("versions"))
        .filter(version -> Json.isTrue(version.path("served")))
        .map(
            version ->
                new Resource(
                    new Kind(
                        Json.text(spec.path("group")) + "/" + Json.text(version.path("name")),
                        Json.text(spec.at("/names/kind"))),
                    Json.text(spec.at("/names/plural")),
                    !Json.text(spec.path("scope")).equals("Cluster")));
  }
}
