package dev.slipway.fleet.kinds;

import dev.slipway.core.json.Json;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Every way in which a pod spec names another object. */
final class PodReferences {
  /** Paths to names, by kind. A {@code *} stands for each item of a list or value of an object. */
  private static final Map<String, List<String>> IN_POD =
      Map.of(
          "ConfigMap",
          List.of("volumes/*/configMap/name", "volumes/*/projected/sources/*/configMap/name"),
          "Secret",
          List.of(
              "imagePullSecrets/*/name",
              "volumes/*/secret/secretName",
              "volumes/*/projected/sources/*/secret/name",
              "volumes/*/azureFile/secretName",
              "volumes/*/csi/nodePublishSecretRef/name",
              "volumes/*/*/secretRef/name"),
          "PersistentVolumeClaim",
          List.of("volumes/*/persistentVolumeClaim/claimName"),
          "ServiceAccount",
          List.of("serviceAccountName", "serviceAccount"));

  private static final Map<String, List<String>> IN_CONTAINER =
      Map.of(
          "ConfigMap",
          List.of("env/*/valueFrom/configMapKeyRef/name", "envFrom/*/configMapRef/name"),
          "Secret",
          List.of("env/*/valueFrom/secretKeyRef/name", "envFrom/*/secretRef/name"));

  /** Every cluster makes these itself, and the hub's would be wrong there. */
  private static final Set<String> CLUSTERS_OWN =
      Set.of("ServiceAccount/default", "ConfigMap/kube-root-ca.crt");

  private PodReferences() {}

  static List<Dependency> of(JsonNode podSpec, String namespace) {
    Stream<Dependency> ofContainers =
        Stream.of("initContainers", "containers", "ephemeralContainers")
            .flatMap(list -> Json.items(podSpec.path(list)))
            .flatMap(container -> named(container, IN_CONTAINER, namespace));
    return Stream.concat(named(podSpec, IN_POD, namespace), ofContainers)
        .filter(found -> !CLUSTERS_OWN.contains(found.kind() + "/" + found.name()))
        .distinct()
        .sorted(Dependency.ORDER)
        .toList();
  }

  private static Stream<Dependency> named(
      JsonNode root, Map<String, List<String>> pathsByKind, String namespace) {
    return pathsByKind.entrySet().stream()
        .flatMap(
            kind ->
                kind.getValue().stream()
                    .flatMap(path -> namesAt(root, path))
                    .map(name -> new Dependency("v1", kind.getKey(), namespace, name)));
  }

  private static Stream<String> namesAt(JsonNode root, String path) {
    Stream<JsonNode> nodes = Stream.of(root);
    for (String step : path.split("/")) {
      nodes =
          step.equals("*") ? nodes.flatMap(JsonNode::valueStream) : nodes.map(n -> n.path(step));
    }
    return nodes.map(Json::text).filter(name -> !name.isEmpty());
  }
}
