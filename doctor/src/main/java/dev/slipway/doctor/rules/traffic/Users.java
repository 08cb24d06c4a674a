package dev.slipway.doctor.rules.traffic;

import dev.slipway.core.json.Json;
import dev.slipway.core.text.Prose;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.view.Cluster;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Who needs each Service, for the words of a finding. */
final class Users {
  private final Map<Ref, Set<String>> byService = new HashMap<>();

  private Users(Cluster cluster) {
    for (Resource kind : List.of(Kinds.VALIDATING_WEBHOOKS, Kinds.MUTATING_WEBHOOKS)) {
      for (KubeObject configuration : cluster.all(kind)) {
        for (JsonNode webhook : configuration.json().path("webhooks")) {
          boolean closed = !Json.text(webhook.path("failurePolicy")).equals("Ignore");
          add(
              webhook.at("/clientConfig/service"),
              "webhook %s of %s%s"
                  .formatted(
                      Json.text(webhook.path("name")),
                      Ref.of(configuration),
                      closed ? " (which fails closed, so what it covers is refused)" : ""));
        }
      }
    }
    cluster
        .all(Kinds.API_SERVICE)
        .forEach(it -> add(it.spec().path("service"), Ref.of(it).toString()));
    for (KubeObject crd : cluster.all(Kinds.CRD)) {
      add(
          crd.spec().at("/conversion/webhook/clientConfig/service"),
          "the conversion webhook of " + Ref.of(crd));
    }
    for (KubeObject ingress : cluster.all(Kinds.INGRESS)) {
      for (JsonNode backend : backendsOf(ingress)) {
        add(
            Ref.of(Kinds.SERVICE, ingress.namespace(), Json.text(backend.path("name"))),
            Ref.of(ingress).toString());
      }
    }
    for (FailedCall call : FailedCalls.in(cluster)) {
      call.service().ifPresent(service -> add(Ref.of(service), call.client().toString()));
    }
  }

  /** Each has a name and a port. */
  static List<JsonNode> backendsOf(KubeObject ingress) {
    return Stream.concat(
            Stream.of(ingress.spec().at("/defaultBackend/service")),
            Json.items(ingress.spec().path("rules"))
                .flatMap(rule -> Json.items(rule.at("/http/paths")))
                .map(path -> path.at("/backend/service")))
        .filter(JsonNode::isObject)
        .distinct()
        .toList();
  }

  /** A sentence with a leading space, or "" if no user is known. */
  static String of(Cluster cluster, KubeObject service) {
    Set<String> users = cluster.derived(Users.class, Users::new).byService.get(Ref.of(service));
    return users == null ? "" : " That breaks calls from " + Prose.list(users) + ".";
  }

  private void add(JsonNode service, String user) {
    add(
        Ref.of(
            Kinds.SERVICE, Json.text(service.path("namespace")), Json.text(service.path("name"))),
        user);
  }

  private void add(Ref service, String user) {
    byService.computeIfAbsent(service, _ -> new LinkedHashSet<>()).add(user);
  }
}
