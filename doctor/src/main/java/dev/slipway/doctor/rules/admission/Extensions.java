package dev.slipway.doctor.rules.admission;

import dev.slipway.core.json.Json;
import dev.slipway.core.text.Prose;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.graph.Cause;
import dev.slipway.doctor.graph.Notes;
import dev.slipway.doctor.graph.Rule;
import dev.slipway.doctor.graph.Symptom;
import dev.slipway.doctor.view.Cluster;
import dev.slipway.doctor.view.LogLine;
import dev.slipway.doctor.view.Namesakes;
import dev.slipway.doctor.view.Pod;
import dev.slipway.doctor.view.StoredCertificate;
import dev.slipway.doctor.view.Times;
import dev.slipway.doctor.view.Workload;
import dev.slipway.kube.object.Condition;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Selector;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Webhooks, aggregated APIs and custom resource definitions that do not work. */
final class Extensions implements Rule {
  @Override
  public void examine(Cluster cluster, Notes notes) {
    for (Callout callout : Callout.all(cluster)) {
      if (examine(cluster, notes, callout)) {
        callout.victims().forEach(victim -> notes.link(victim.maker().ref(), callout.owner()));
      } else {
        callout.victims().stream()
            .filter(victim -> !victim.refusal().isEmpty())
            .forEach(victim -> notes.cause(RefusedPods.retryPending(cluster, victim)));
      }
    }
    linkClients(cluster, notes);
    cluster.all(Kinds.CRD).forEach(crd -> nameClash(crd).ifPresent(notes::cause));
  }

  /** Whether calls to it fail. */
  private static boolean examine(Cluster cluster, Notes notes, Callout callout) {
    Optional<KubeObject> service = cluster.get(callout.service());
    List<Pod> pods = service.map(cluster.pods()::behind).orElse(List.of());
    Optional<Cause> certain = misdirected(cluster, callout);
    if (certain.isEmpty() && service.isPresent() && isDeserted(cluster, service.get(), pods)) {
      deserted(notes, callout, service.get());
      return true;
    }
    certain = certain.or(() -> CalloutTrust.fault(cluster, callout, pods));
    if (certain.isPresent()) {
      notes.symptom(Symptom.quiet(callout.owner(), "cannot be called"));
      notes.cause(certain.get().always());
      return true;
    }
    if (callout.failure().isEmpty() || hasComeUpSince(callout, pods)) {
      return false;
    }
    waitsFor(notes, callout, ", and the calls fail");
    pods.forEach(
        pod ->
            StoredCertificate.mountedBy(cluster, pod)
                .forEach(it -> notes.link(callout.owner(), it.secret())));
    notes.cause(CalloutFailures.explain(cluster, callout, pods));
    return true;
  }

  private static Optional<Cause> misdirected(Cluster cluster, Callout callout) {
    Ref ref = callout.service();
    if (!ref.name().isEmpty() && cluster.lacks(ref)) {
      Namesakes namesakes = Namesakes.of(cluster, Kinds.SERVICE, ref);
      return Optional.of(
          callout.cause(
              "callout-service-missing",
              ", which does not exist",
              "%s Install what serves it, or correct the service's name and namespace with `kubectl edit %s`."
                  .formatted(namesakes.sentence(), callout.owner().arguments())));
    }
    List<Long> ports =
        cluster.get(ref).stream()
            .flatMap(it -> Json.items(it.spec().path("ports")))
            .map(port -> Json.number(port.path("port")))
            .toList();
    return ports.isEmpty() || ports.contains(callout.port())
        ? Optional.empty()
        : Optional.of(
            callout.cause(
                "callout-port-missing",
                " on port %s, but that Service has only port %s"
                    .formatted(callout.port(), Prose.list(ports)),
                "Set the service's port to %s with `kubectl edit %s`."
                    .formatted(ports.getFirst(), callout.owner().arguments())));
  }

  private static boolean isDeserted(Cluster cluster, KubeObject service, List<Pod> pods) {
    return !Selector.ofLabels(service.spec().path("selector")).isEmpty()
        && cluster.knows(Kinds.POD, service.namespace())
        && pods.stream().noneMatch(Pod::ready);
  }

  private static void deserted(Notes notes, Callout callout, KubeObject service) {
    Selector selector = Selector.ofLabels(service.spec().path("selector"));
    Predicate<Workload> serves =
        it -> it.ref().namespace().equals(service.namespace()) && selector.matches(it.podLabels());
    String fault = ", which has no ready endpoint";
    waitsFor(notes, callout, fault);
    callout.victims().stream()
        .filter(victim -> serves.test(victim.maker()))
        .findFirst()
        .ifPresent(
            own ->
                notes.cause(
                    callout.cause(
                        "webhook-deadlock",
                        fault
                            + ", and it also intercepts its own pods, those of %s, which is a deadlock"
                                .formatted(own.workload()),
                        "Exclude those pods with a namespaceSelector or objectSelector, or set failurePolicy to Ignore until they run: `kubectl edit %s`."
                            .formatted(callout.owner().arguments()))));
    notes.cause(
        callout
            .cause(
                "callout-unserved",
                fault + ": no ready pod has the labels " + selector,
                "Start the server behind that Service.")
            .passing()
            .lastResort());
  }

  private static void waitsFor(Notes notes, Callout callout, String fault) {
    notes.symptom(Symptom.acute(callout.owner(), "cannot be called"));
    notes.link(callout.owner(), callout.service());
    notes.consequence(callout.owner(), callout.sentence(fault));
  }

  private static boolean hasComeUpSince(Callout callout, List<Pod> pods) {
    return !callout.victims().isEmpty()
        && pods.stream()
            .flatMap(pod -> Condition.find(pod.object(), "Ready").filter(Condition::holds).stream())
            .flatMap(ready -> Times.of(ready.lastTransitionTime()).stream())
            .anyMatch(since -> !since.isBefore(callout.victims().getFirst().refused()));
  }

  /** Programs that talk to the API server repeat its words when they fail. */
  private static void linkClients(Cluster cluster, Notes notes) {
    Map<String, Ref> byWords = new TreeMap<>();
    Webhook.all(cluster).forEach(hook -> byWords.put(hook.name(), hook.configuration()));
    cluster.all(Kinds.API_SERVICE).stream()
        .filter(api -> api.spec().path("service").isObject())
        .forEach(
            api ->
                byWords.put(
                    Json.text(api.spec().path("group"))
                        + "/"
                        + Json.text(api.spec().path("version")),
                    Ref.of(api)));
    cluster.all(Kinds.CRD).stream()
        .filter(crd -> crd.spec().path("conversion").has("webhook"))
        .forEach(
            crd ->
                byWords.put(
                    "conversion webhook for " + Json.text(crd.spec().path("group")), Ref.of(crd)));
    for (Pod pod : byWords.isEmpty() ? List.<Pod>of() : cluster.pods().ailing()) {
      pod.containers().stream()
          .flatMap(it -> cluster.log(it).stream())
          .map(LogLine::text)
          .filter(
              line ->
                  Stream.of(
                          "webhook",
                          "server APIs",
                          "unable to handle the request",
                          "GroupVersion discovery")
                      .anyMatch(line::contains))
          .forEach(
              line ->
                  byWords.entrySet().stream()
                      .filter(it -> line.contains(it.getKey()))
                      .forEach(it -> notes.link(pod.ref(), it.getValue())));
    }
  }

  private static Optional<Cause> nameClash(KubeObject crd) {
    return Condition.find(crd, "NamesAccepted")
        .filter(it -> it.status().equals("False"))
        .map(
            it ->
                Cause.of(
                        "crd-not-established",
                        Ref.of(crd),
                        "%s is not established as written, since another definition in its group has one of its names: %s."
                            .formatted(Ref.of(crd), Prose.quote(it.message())),
                        "Change spec.names, or delete the other definition along with its objects.")
                    .explains(Ref.of(crd))
                    .always());
  }
}
