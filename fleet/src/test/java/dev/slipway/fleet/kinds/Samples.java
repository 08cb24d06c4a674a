package dev.slipway.fleet.kinds;

import dev.slipway.core.yaml.Yaml;
import dev.slipway.fleet.api.Marks;
import dev.slipway.fleet.api.work.BindingStatus.MemberStatus;
import dev.slipway.kube.object.KubeObject;
import java.util.List;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Objects of the built-in kinds, and what members might say about their copies. */
final class Samples {
  private static final String POD =
      "{metadata: {labels: {app: a}}, spec: {containers: [{name: app, image: nginx}]%s}}";
  private static final String PODS =
      "selector: {matchLabels: {app: a}}, template: " + POD.formatted("");
  private static final String RUN = "template: " + POD.formatted(", restartPolicy: Never");

  private Samples() {}

  static ObjectNode tree(String yaml) {
    return (ObjectNode) Yaml.parse(yaml);
  }

  /** A valid object of a kind, with a merge patch laid over it. */
  static ObjectNode of(String kind, String patch) {
    ObjectNode object = tree("{apiVersion: " + body(kind) + "}").put("kind", kind);
    return merged(object, tree(patch));
  }

  static ObjectNode merged(ObjectNode object, JsonNode patch) {
    patch.forEachEntry(
        (key, value) -> {
          if (value.isObject() && object.get(key) instanceof ObjectNode inner) {
            merged(inner, value);
          } else {
            object.set(key, value.deepCopy());
          }
        });
    return object;
  }

  private static String body(String kind) {
    return switch (kind) {
      case "Deployment", "StatefulSet", "ReplicaSet" ->
          "apps/v1, spec: {replicas: 2, " + PODS + "}";
      case "DaemonSet" -> "apps/v1, spec: {" + PODS + "}";
      case "ReplicationController" -> "v1, spec: {template: " + POD.formatted("") + "}";
      case "Job" -> "batch/v1, spec: {" + RUN + "}";
      case "CronJob" -> "batch/v1, spec: {schedule: '@daily', jobTemplate: {spec: {" + RUN + "}}}";
      case "Pod" -> "v1, spec: {restartPolicy: Never, containers: [{name: app, image: nginx}]}";
      case "Service" -> "v1, spec: {ports: [{port: 80}]}";
      case "Ingress" ->
          "networking.k8s.io/v1, spec: {defaultBackend: {service: {name: a, port: {number: 80}}}}";
      case "PersistentVolumeClaim" ->
          "v1, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}";
      case "PersistentVolume" ->
          "v1, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, hostPath: {path: /a}}";
      case "PodDisruptionBudget" -> "policy/v1, spec: {minAvailable: 1}";
      case "HorizontalPodAutoscaler" ->
          "autoscaling/v2, spec: {maxReplicas: 9,"
              + " scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}}";
      case "ClusterRole" -> "rbac.authorization.k8s.io/v1";
      case "Widget" -> "example.com/v1";
      default -> "v1";
    };
  }

  static KubeObject object(String kind, String patch) {
    return new KubeObject(of(kind, patch));
  }

  static Interpreter rules(KubeObject object) {
    return Kinds.of(object.kind());
  }

  /** A member whose copy is of the template as it is now, and in its own 7th generation. */
  static MemberStatus says(String cluster, KubeObject template, String status) {
    ObjectNode copy = template.copy().set("status", tree(status));
    copy.withObjectProperty("metadata")
        .put("generation", 7)
        .putObject("annotations")
        .put(Marks.TEMPLATE_GENERATION, Long.toString(template.generation()));
    KubeObject observed = new KubeObject(copy);
    Interpreter rules = rules(template);
    return new MemberStatus(
        cluster, true, "", rules.reflect(observed).orElse(null), rules.health(observed));
  }

  /** Members m1, m2 and so on, with these statuses. */
  static List<MemberStatus> members(KubeObject template, String... statuses) {
    return IntStream.range(0, statuses.length)
        .mapToObj(i -> says("m" + (i + 1), template, statuses[i]))
        .toList();
  }
}
