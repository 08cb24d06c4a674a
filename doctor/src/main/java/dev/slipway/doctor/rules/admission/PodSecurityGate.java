package dev.slipway.doctor.rules.admission;

import dev.slipway.core.json.Json;
import dev.slipway.core.text.Prose;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.graph.Cause;
import dev.slipway.doctor.view.Cluster;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** The Pod Security level that a namespace enforces. */
final class PodSecurityGate implements Gate {
  private static final String LABEL = "pod-security.kubernetes.io/enforce";
  private static final String VIOLATES = "violates PodSecurity \"";
  private static final Set<String> BASELINE_CAPABILITIES =
      Set.of(
          "AUDIT_WRITE",
          "CHOWN",
          "DAC_OVERRIDE",
          "FOWNER",
          "FSETID",
          "KILL",
          "MKNOD",
          "NET_BIND_SERVICE",
          "SETFCAP",
          "SETGID",
          "SETPCAP",
          "SETUID",
          "SYS_CHROOT");

  @Override
  public boolean spoke(Attempt attempt) {
    return attempt.says(VIOLATES);
  }

  @Override
  public Optional<Cause> objection(Cluster cluster, Attempt attempt) {
    Ref namespace = Ref.of(Kinds.NAMESPACE, attempt.namespace());
    String label = cluster.get(namespace).map(it -> it.label(LABEL)).orElse("");
    String enforced = attempt.nameAfter(VIOLATES);
    // Without a label the API server's own default holds, which only its refusal shows.
    String level = label.isEmpty() ? enforced : label;
    // An exemption cannot be read, so another check's refusal is no ground to suspect this one.
    if (!Set.of("baseline", "restricted").contains(level)
        || !(spoke(attempt) || attempt.refusal().isEmpty())) {
      return Optional.empty();
    }
    List<String> own = violations(attempt, level.equals("restricted"));
    if (own.isEmpty() && !level.equals(enforced)) {
      return Optional.empty();
    }
    String violations = own.isEmpty() ? Prose.quote(attempt.after("\": ")) : String.join("; ", own);
    return Optional.of(
        attempt.cause(
            "pod-security-violated",
            "%s enforces the Pod Security level %s (%s), which forbids the pods of %s: %s."
                .formatted(
                    namespace,
                    level,
                    label.isEmpty() ? "the cluster's default" : "label " + LABEL + "=" + label,
                    attempt.workload(),
                    violations),
            "Change those fields (%s). If the pods need such rights, run `kubectl label --overwrite %s %s=%s`."
                .formatted(
                    attempt.edit(),
                    namespace.arguments(),
                    LABEL,
                    level.equals("restricted")
                            && !own.isEmpty()
                            && violations(attempt, false).isEmpty()
                        ? "baseline"
                        : "privileged")));
  }

  /** The usual ones. The refusal, which is shown as evidence, has any others. */
  private static List<String> violations(Attempt attempt, boolean restricted) {
    JsonNode spec = attempt.podSpec();
    List<String> found = new ArrayList<>();
    Stream.of("hostNetwork", "hostPID", "hostIPC")
        .filter(field -> Json.isTrue(spec.path(field)))
        .forEach(field -> found.add(field + " is true"));
    Json.items(spec.path("volumes"))
        .filter(volume -> volume.has("hostPath"))
        .forEach(
            volume ->
                found.add(
                    "volume %s is a hostPath (%s)"
                        .formatted(
                            Json.text(volume.path("name")),
                            Json.text(volume.at("/hostPath/path")))));
    for (JsonNode container : attempt.containers()) {
      String name = "container " + Json.text(container.path("name"));
      List<String> excess = excess(container, restricted);
      if (!excess.isEmpty()) {
        found.add(name + " has " + Prose.list(excess));
      }
      List<String> lacking =
          restricted
              ? lacking(container.path("securityContext"), spec.path("securityContext"))
              : List.of();
      if (!lacking.isEmpty()) {
        found.add(name + " lacks " + Prose.list(lacking) + " in its securityContext");
      }
    }
    return found;
  }

  private static List<String> excess(JsonNode container, boolean restricted) {
    List<String> found = new ArrayList<>();
    if (Json.isTrue(container.at("/securityContext/privileged"))) {
      found.add("securityContext.privileged: true");
    }
    Json.strings(container.at("/securityContext/capabilities/add")).stream()
        .filter(
            added ->
                restricted
                    ? !added.equals("NET_BIND_SERVICE")
                    : !BASELINE_CAPABILITIES.contains(added))
        .forEach(added -> found.add("the added capability " + added));
    Json.items(container.path("ports"))
        .map(port -> Json.number(port.path("hostPort")))
        .filter(port -> port != 0)
        .forEach(port -> found.add("hostPort " + port));
    return found;
  }

  private static List<String> lacking(JsonNode own, JsonNode pods) {
    Function<String, JsonNode> setting =
        field -> own.has(field) ? own.path(field) : pods.path(field);
    Map<String, Boolean> met = new LinkedHashMap<>();
    met.put(
        "allowPrivilegeEscalation: false",
        own.path("allowPrivilegeEscalation").toString().equals("false"));
    met.put("capabilities.drop: [ALL]", Json.strings(own.at("/capabilities/drop")).contains("ALL"));
    met.put("runAsNonRoot: true", Json.isTrue(setting.apply("runAsNonRoot")));
    met.put("a runAsUser other than 0", !setting.apply("runAsUser").toString().equals("0"));
    met.put(
        "seccompProfile.type: RuntimeDefault",
        Set.of("RuntimeDefault", "Localhost")
            .contains(Json.text(setting.apply("seccompProfile").path("type"))));
    return met.entrySet().stream().filter(it -> !it.getValue()).map(Map.Entry::getKey).toList();
  }
}
