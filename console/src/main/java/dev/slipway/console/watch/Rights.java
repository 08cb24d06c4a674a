package dev.slipway.console.watch;

import dev.slipway.core.json.Json;
import dev.slipway.core.text.Prose;
import dev.slipway.fleet.api.FleetResources;
import dev.slipway.kube.client.ApiException;
import dev.slipway.kube.client.Call;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.client.Query;
import dev.slipway.kube.object.Resource;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * How much of the fleet the user may follow.
 *
 * @param user as the hub knows them; "" if it does not say
 * @param clusters the kind by which they may follow the members, if any
 * @param everywhere whether the bindings of all namespaces are followed, and not only of these
 * @param clusterWide whether those of objects outside namespaces are
 * @param entersAll whether the proxy of every member is open to them
 * @param hidden what they may not see, a sentence each
 */
public record Rights(
    String user,
    Optional<Resource> clusters,
    boolean everywhere,
    NavigableSet<String> namespaces,
    boolean clusterWide,
    boolean entersAll,
    List<String> hidden) {

  /**
   * Asks the hub, by reviews that it answers and does not store.
   *
   * @param chosen the namespaces to show; none for all that may be
   * @param own the one to try if the user may not list namespaces
   */
  static Rights ask(KubeClient hub, Set<String> chosen, String own) {
    List<String> hidden = new ArrayList<>();
    Optional<Resource> clusters =
        Stream.of(FleetResources.MEMBERS, FleetResources.CLUSTERS)
            .filter(kind -> mayFollow(hub, kind, ""))
            .findFirst();
    if (clusters.isEmpty()) {
      hidden.add(
          "The clusters' health and capacity, since you may not list and watch `clusters.cluster.karmada.io`.");
    }
    boolean everywhere = chosen.isEmpty() && mayFollow(hub, FleetResources.BINDINGS, "");
    NavigableSet<String> namespaces = new TreeSet<>();
    if (!everywhere) {
      Set<String> candidates = chosen.isEmpty() ? candidates(hub, own) : chosen;
      candidates.stream()
          .filter(name -> mayFollow(hub, FleetResources.BINDINGS, name))
          .forEach(namespaces::add);
      hiddenNamespaces(chosen, namespaces).ifPresent(hidden::add);
    }
    boolean clusterWide = chosen.isEmpty() && mayFollow(hub, FleetResources.CLUSTER_BINDINGS, "");
    if (chosen.isEmpty() && !clusterWide) {
      hidden.add(
          "Objects outside namespaces, since you may not list and watch `clusterresourcebindings`.");
    }
    boolean entersAll = may(hub, "get", FleetResources.CLUSTERS, "proxy", "");
    return new Rights(user(hub), clusters, everywhere, namespaces, clusterWide, entersAll, hidden);
  }

  private static Optional<String> hiddenNamespaces(Set<String> chosen, Set<String> allowed) {
    if (chosen.isEmpty()) {
      return Optional.of(
          (allowed.isEmpty()
                  ? "All workloads"
                  : "Workloads in other namespaces than " + Prose.list(allowed))
              + ", since you may not list and watch `resourcebindings` everywhere. Name any other namespace of yours with `slipway console -n NAME`.");
    }
    List<String> refused =
        chosen.stream().filter(name -> !allowed.contains(name)).sorted().toList();
    return Optional.of(refused)
        .filter(names -> !names.isEmpty())
        .map(
            names ->
                "Workloads in %s, since you may not list and watch `resourcebindings` there."
                    .formatted(Prose.list(names)));
  }

  private static Set<String> candidates(KubeClient hub, String own) {
    Set<String> names = new TreeSet<>(Set.of(own));
    if (may(hub, "list", Resource.NAMESPACES, "", "")) {
      hub.list(Resource.NAMESPACES, Query.ALL, namespace -> names.add(namespace.name()));
    }
    return names;
  }

  private static boolean mayFollow(KubeClient hub, Resource kind, String namespace) {
    return may(hub, "list", kind, "", namespace) && may(hub, "watch", kind, "", namespace);
  }

  private static boolean may(
      KubeClient hub, String verb, Resource kind, String subresource, String namespace) {
    ObjectNode question = Json.object();
    question
        .withObject("/spec/resourceAttributes")
        .put("verb", verb)
        .put("group", kind.kind().group())
        .put("resource", kind.plural())
        .put("subresource", subresource)
        .put("namespace", namespace);
    return Json.isTrue(
        review(hub, "authorization.k8s.io/v1", "SelfSubjectAccessReview", question).at("/allowed"));
  }

  private static String user(KubeClient hub) {
    try {
      return Json.text(
          review(hub, "authentication.k8s.io/v1", "SelfSubjectReview", Json.object())
              .at("/userInfo/username"));
    } catch (ApiException e) {
      if (e.notFound() || e.status() == 403) {
        return "";
      }
      throw e;
    }
  }

  private static JsonNode review(
      KubeClient hub, String apiVersion, String kind, ObjectNode question) {
    String path = "/apis/%s/%ss".formatted(apiVersion, kind.toLowerCase(Locale.ROOT));
    return hub.call(
            Call.of("POST", path).json(question.put("apiVersion", apiVersion).put("kind", kind)))
        .path("status");
  }
}
