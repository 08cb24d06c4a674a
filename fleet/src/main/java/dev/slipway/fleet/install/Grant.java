package dev.slipway.fleet.install;

import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.Kind;
import dev.slipway.kube.object.Resource;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * A role and its binding, under one name. They are cluster-wide if that has no namespace.
 *
 * @param rules from {@link #may}
 */
public record Grant(Key key, List<Map<String, ?>> rules) {
  private static final String RBAC = "rbac.authorization.k8s.io";

  /**
   * One rule.
   *
   * @param subresource with its slash, or ""
   * @param names none for all
   */
  public static Map<String, ?> may(
      List<String> verbs, Resource resource, String subresource, String... names) {
    Map<String, Object> rule =
        new TreeMap<>(
            Map.of(
                "apiGroups",
                List.of(resource.kind().group()),
                "resources",
                List.of(resource.plural() + subresource),
                "verbs",
                verbs));
    if (names.length > 0) {
      rule.put("resourceNames", List.of(names));
    }
    return rule;
  }

  /** For a {@code User} or a {@code Group}, and nobody else. */
  public Stream<Manifest> to(String kind, String name) {
    return Stream.of(
            Manifest.of(resource(""), key, Map.of("rules", rules)),
            Manifest.of(
                resource("Binding"),
                key,
                Map.of(
                    "roleRef",
                        Map.of(
                            "apiGroup",
                            RBAC,
                            "kind",
                            resource("").kind().name(),
                            "name",
                            key.name()),
                    "subjects", List.of(Map.of("apiGroup", RBAC, "kind", kind, "name", name)))))
        .map(Grant::ofTheHub);
  }

  public boolean isBound(KubeClient hub) {
    return hub.get(resource("Binding"), key).isPresent();
  }

  public void withdraw(KubeClient hub) {
    hub.delete(resource("Binding"), key);
    hub.delete(resource(""), key);
  }

  /** No policy propagates what has this label. */
  private static Manifest ofTheHub(Manifest manifest) {
    manifest.object().withObject("/metadata/labels").put("app.kubernetes.io/managed-by", "slipway");
    return manifest;
  }

  private Resource resource(String suffix) {
    boolean namespaced = !key.namespace().isEmpty();
    String kind = (namespaced ? "Role" : "ClusterRole") + suffix;
    return new Resource(
        new Kind(RBAC + "/v1", kind), kind.toLowerCase(Locale.ROOT) + "s", namespaced);
  }
}
