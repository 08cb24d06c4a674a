package dev.slipway.doctor.rules.lifecycle;

import dev.slipway.core.json.Json;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.view.Cluster;
import dev.slipway.doctor.view.Workload;
import dev.slipway.kube.object.KubeObject;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * Guesses which workloads look after an API group or a finalizer. Kubernetes does not record that,
 * so it goes by who may write the group's objects, and else by name.
 */
final class Operators {
  private static final Pattern MANAGER = Pattern.compile("operator|controller|manager");
  private static final Set<String> EMPTY_WORDS =
      Set.of(
          "com",
          "org",
          "net",
          "dev",
          "k8s",
          "kubernetes",
          "example",
          "finalizer",
          "finalizers",
          "cleanup",
          "protection",
          "protect",
          "resources",
          "resource",
          "delete",
          "deletion",
          "app",
          "apps",
          "api",
          "operator",
          "controller",
          "manager");

  private final Cluster cluster;
  private final List<Workload> workloads;
  private final Map<String, List<Workload>> byGroup = new HashMap<>();

  private Operators(Cluster cluster) {
    this.cluster = cluster;
    workloads = cluster.workloads().stream().filter(it -> !it.isBatch()).toList();
  }

  static Operators of(Cluster cluster) {
    return cluster.derived(Operators.class, Operators::new);
  }

  /** Those whose service account is granted writes to this very group. */
  List<Workload> writing(String group) {
    return byGroup.computeIfAbsent(
        group,
        _ -> {
          Set<Ref> accounts =
              Stream.concat(
                      cluster.all(Kinds.CLUSTER_ROLE_BINDING).stream(),
                      cluster.all(Kinds.ROLE_BINDING).stream())
                  .filter(binding -> grantsWrites(binding, group))
                  .flatMap(
                      binding ->
                          Json.items(binding.json().path("subjects"))
                              .map(subject -> subject(binding, subject)))
                  .collect(Collectors.toSet());
          return workloads.stream().filter(it -> accounts.contains(account(it))).toList();
        });
  }

  private static Ref subject(KubeObject binding, JsonNode subject) {
    String namespace = Json.text(subject.path("namespace"));
    return new Ref(
        Json.text(subject.path("kind")),
        namespace.isEmpty() ? binding.namespace() : namespace,
        Json.text(subject.path("name")));
  }

  private static Ref account(Workload workload) {
    String name = Json.text(workload.podSpec().path("serviceAccountName"));
    return Ref.of(
        Kinds.SERVICE_ACCOUNT, workload.ref().namespace(), name.isEmpty() ? "default" : name);
  }

  private boolean grantsWrites(KubeObject binding, String group) {
    JsonNode role = binding.json().path("roleRef");
    return cluster
        .get(
            Ref.of(
                Json.text(role.path("kind")).equals("Role") ? Kinds.ROLE : Kinds.CLUSTER_ROLE,
                binding.namespace(),
                Json.text(role.path("name"))))
        .stream()
        .flatMap(it -> Json.items(it.json().path("rules")))
        .anyMatch(
            rule ->
                Json.strings(rule.path("apiGroups")).contains(group)
                    && Json.strings(rule.path("verbs")).stream()
                        .anyMatch(Set.of("*", "update", "patch")::contains));
  }

  /** The likeliest to remove a finalizer from this object. */
  List<Workload> finalizing(KubeObject object, String finalizer) {
    String group = object.kind().group();
    String domain = finalizer.split("/", 2)[0];
    List<Workload> entitled = writing(Ref.of(object).kind().contains(".") ? group : domain);
    if (!entitled.isEmpty()) {
      return entitled;
    }
    Set<String> words = words(domain + "." + (Ref.of(object).kind().contains(".") ? group : ""));
    List<Workload> named =
        workloads.stream()
            .filter(it -> isManager(it) || it.wanted() == 0)
            .filter(
                it ->
                    !Collections.disjoint(
                        words,
                        words(it.ref().name() + "." + (isManager(it) ? it.ref().namespace() : ""))))
            .toList();
    return named.isEmpty()
        ? workloads.stream()
            .filter(
                it ->
                    isManager(it)
                        && it.ready() == 0
                        && it.ref().namespace().equals(object.namespace()))
            .toList()
        : named;
  }

  private static boolean isManager(Workload workload) {
    return MANAGER.matcher(workload.ref().name()).find();
  }

  private static Set<String> words(String name) {
    return Arrays.stream(name.toLowerCase(Locale.ROOT).split("[^a-z0-9]+", -1))
        .filter(word -> word.length() > 2 && !EMPTY_WORDS.contains(word))
        .map(word -> word.endsWith("s") ? word.substring(0, word.length() - 1) : word)
        .collect(Collectors.toSet());
  }

  /** The first, if every one of them is scaled to zero. */
  static Optional<Workload> allIdle(List<Workload> operators) {
    return operators.stream().allMatch(it -> it.wanted() == 0)
        ? operators.stream().findFirst()
        : Optional.empty();
  }

  static String start(Workload idle) {
    return idle.ref().is(Kinds.DAEMON_SET)
        ? "Give %s a node to run on.".formatted(idle.ref())
        : "Run `kubectl scale %s --replicas=1`.".formatted(idle.ref().arguments());
  }
}
