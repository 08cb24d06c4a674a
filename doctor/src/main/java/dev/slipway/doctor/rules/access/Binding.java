package dev.slipway.doctor.rules.access;

import dev.slipway.core.json.Json;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.view.Cluster;
import dev.slipway.kube.object.KubeObject;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * A RoleBinding or a ClusterRoleBinding.
 *
 * @param rules of its role; none if that does not exist
 */
record Binding(Ref ref, Ref role, List<JsonNode> subjects, List<JsonNode> rules) {
  static List<Binding> allIn(Cluster cluster) {
    return Stream.of(Kinds.ROLE_BINDING, Kinds.CLUSTER_ROLE_BINDING)
        .flatMap(kind -> cluster.all(kind).stream())
        .map(object -> of(cluster, object))
        .toList();
  }

  private static Binding of(Cluster cluster, KubeObject object) {
    JsonNode target = object.json().path("roleRef");
    Ref role =
        Ref.of(
            Json.text(target.path("kind")).equals("Role") ? Kinds.ROLE : Kinds.CLUSTER_ROLE,
            object.namespace(),
            Json.text(target.path("name")));
    return new Binding(
        Ref.of(object),
        role,
        Json.items(object.json().path("subjects")).toList(),
        cluster.get(role).stream().flatMap(it -> Json.items(it.json().path("rules"))).toList());
  }

  static String userOf(Ref account) {
    return "system:serviceaccount:" + account.namespace() + ":" + account.name();
  }

  /** The ServiceAccounts among its subjects. */
  List<Ref> accounts() {
    return subjects.stream()
        .filter(subject -> Json.text(subject.path("kind")).equals("ServiceAccount"))
        .map(
            subject -> {
              String namespace = Json.text(subject.path("namespace"));
              return Ref.of(
                  Kinds.SERVICE_ACCOUNT,
                  namespace.isEmpty() ? ref.namespace() : namespace,
                  Json.text(subject.path("name")));
            })
        .toList();
  }

  boolean names(Ref account) {
    return accounts().contains(account) || has("User", userOf(account));
  }

  boolean appliesTo(Ref account) {
    return names(account)
        || Stream.of(
                "system:authenticated",
                "system:serviceaccounts",
                "system:serviceaccounts:" + account.namespace())
            .anyMatch(group -> has("Group", group));
  }

  boolean has(String kind, String name) {
    return subjects.stream()
        .anyMatch(
            it ->
                Json.text(it.path("kind")).equals(kind) && Json.text(it.path("name")).equals(name));
  }

  boolean reaches(Attempt attempt) {
    return ref.namespace().isEmpty() || ref.namespace().equals(attempt.namespace());
  }

  boolean hasRuleFor(Attempt attempt) {
    return rules.stream().anyMatch(attempt::isAllowedBy);
  }

  boolean grants(Attempt attempt) {
    return reaches(attempt) && hasRuleFor(attempt);
  }
}
