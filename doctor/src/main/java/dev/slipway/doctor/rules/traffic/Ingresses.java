package dev.slipway.doctor.rules.traffic;

import dev.slipway.core.json.Json;
import dev.slipway.core.text.Prose;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.graph.Cause;
import dev.slipway.doctor.graph.Notes;
import dev.slipway.doctor.graph.Rule;
import dev.slipway.doctor.graph.Symptom;
import dev.slipway.doctor.view.Cluster;
import dev.slipway.doctor.view.PodTemplates;
import dev.slipway.doctor.view.Times;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Selector;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** Checks what each Ingress refers to. */
final class Ingresses implements Rule {
  @Override
  public void examine(Cluster cluster, Notes notes) {
    for (KubeObject ingress : cluster.all(Kinds.INGRESS)) {
      List<Cause> faults = new ArrayList<>();
      for (JsonNode backend : Users.backendsOf(ingress)) {
        backend(cluster, ingress, backend, notes).ifPresent(faults::add);
      }
      Json.items(ingress.spec().path("tls"))
          .flatMap(tls -> secret(cluster, ingress, Json.text(tls.path("secretName"))).stream())
          .forEach(faults::add);
      ingressClass(cluster, ingress).ifPresent(faults::add);
      faults.forEach(cause -> notes.cause(cause.passing().always()));
    }
  }

  private static Optional<Cause> backend(
      Cluster cluster, KubeObject ingress, JsonNode backend, Notes notes) {
    Ref ref = Ref.of(ingress);
    Ref target = Ref.of(Kinds.SERVICE, ingress.namespace(), Json.text(backend.path("name")));
    String portName = Json.text(backend.at("/port/name"));
    long number = Json.number(backend.at("/port/number"));
    // The AWS controller reads such a backend from an annotation.
    if (portName.equals("use-annotation")) {
      return Optional.empty();
    }
    if (cluster.lacks(target)) {
      return Optional.of(
          warning(
                  "ingress-service-missing",
                  ref,
                  "%s routes to the backend %s, which does not exist. Services there: %s."
                      .formatted(
                          ref, target, names(cluster.in(Kinds.SERVICE, ingress.namespace()))),
                  "Create the Service, or correct the backend")
              .about(target.name()));
    }
    Optional<KubeObject> service = cluster.get(target).filter(it -> !it.spec().has("externalName"));
    if (service.isEmpty()) {
      return Optional.empty();
    }
    List<ServicePort> ports = ServicePort.of(service.get());
    if (ports.stream()
        .noneMatch(it -> portName.isEmpty() ? it.port() == number : it.name().equals(portName))) {
      return Optional.of(
          warning(
                  "ingress-port-missing",
                  ref,
                  "%s routes to port %s of %s, which has no such port: it exposes only port %s."
                      .formatted(
                          ref,
                          portName.isEmpty() ? String.valueOf(number) : portName,
                          target,
                          Prose.list(ports)),
                  "Correct the backend's port")
              .about(target.name()));
    }
    if (Backends.areMissing(cluster, service.get()) && !isParked(cluster, service.get())) {
      notes.link(ref, target);
      notes.symptom(
          Symptom.waiting(
              ref, cluster.since(Times.created(ingress)), "has no endpoint to route to"));
    }
    return Optional.empty();
  }

  /** Scaling to zero behind an Ingress is a common way to rest an application. */
  private static boolean isParked(Cluster cluster, KubeObject service) {
    Selector selector = Directory.selectorOf(service);
    return !selector.isEmpty()
        && PodTemplates.matching(cluster, service.namespace(), selector).stream()
            .anyMatch(it -> !it.isBatch() && it.wanted() == 0);
  }

  private static Optional<Cause> secret(Cluster cluster, KubeObject ingress, String name) {
    Ref ref = Ref.of(ingress);
    Ref secret = Ref.of(Kinds.SECRET, ingress.namespace(), name);
    if (name.isEmpty() || !cluster.lacks(secret)) {
      return Optional.empty();
    }
    Cause cause =
        warning(
                "ingress-tls-secret-missing",
                ref,
                "%s names %s in spec.tls, which does not exist, so its hosts get no valid certificate. Secrets there: %s."
                    .formatted(ref, secret, names(cluster.in(Kinds.SECRET, ingress.namespace()))),
                "Create the Secret, or correct secretName")
            .about(name);
    boolean beingIssued =
        !(ingress.annotation("cert-manager.io/issuer")
                    + ingress.annotation("cert-manager.io/cluster-issuer"))
                .isEmpty()
            && cluster.since(Times.created(ingress)).compareTo(Symptom.PATIENCE) < 0;
    return Optional.of(beingIssued ? cause.info() : cause);
  }

  private static Optional<Cause> ingressClass(Cluster cluster, KubeObject ingress) {
    Ref ref = Ref.of(ingress);
    String name = Json.text(ingress.spec().path("ingressClassName"));
    if (name.isEmpty()
        || !cluster.lacks(Ref.of(Kinds.INGRESS_CLASS, name))
        || !ingress.status().at("/loadBalancer/ingress").isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        warning(
            "ingress-class-missing",
            ref,
            "%s has ingressClassName %s, but that IngressClass does not exist, so no controller serves it. IngressClasses: %s."
                .formatted(ref, name, names(cluster.all(Kinds.INGRESS_CLASS))),
            "Install that controller, or correct ingressClassName"));
  }

  private static String names(List<KubeObject> objects) {
    return Prose.list(objects.stream().map(KubeObject::name).toList());
  }

  private static Cause warning(String code, Ref ingress, String message, String action) {
    return Cause.of(
            code, ingress, message, action + " with `kubectl edit " + ingress.arguments() + "`.")
        .warning();
  }
}
