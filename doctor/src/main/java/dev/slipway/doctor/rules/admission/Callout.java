package dev.slipway.doctor.rules.admission;

import dev.slipway.core.json.Json;
import dev.slipway.core.text.Prose;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.graph.Cause;
import dev.slipway.doctor.view.Cluster;
import dev.slipway.kube.object.Condition;
import dev.slipway.kube.object.KubeObject;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * A server that the API server calls, and cannot do without: a webhook that fails closed, a
 * conversion webhook or an aggregated API.
 *
 * @param owner the object that registers it
 * @param title as at the start of a sentence
 * @param config holds {@code service} or {@code url}, and {@code caBundle}
 * @param harm a clause on what follows when the call fails
 * @param remedy how to do without it
 * @param failure how the last call failed; "" if none is known to have
 * @param victims the controllers that were refused because of it
 * @param reach the namespaces in which it is asked
 */
record Callout(
    Ref owner,
    String title,
    JsonNode config,
    String harm,
    String remedy,
    String failure,
    List<Attempt> victims,
    List<String> reach) {
  static List<Callout> all(Cluster cluster) {
    return Stream.of(
            Webhook.all(cluster).stream()
                .filter(Webhook::failsClosed)
                .flatMap(hook -> ofWebhook(cluster, hook).stream()),
            cluster.all(Kinds.CRD).stream().flatMap(crd -> ofConversion(crd).stream()),
            cluster.all(Kinds.API_SERVICE).stream().flatMap(api -> ofApi(api).stream()))
        .flatMap(Function.identity())
        .toList();
  }

  private static Optional<Callout> ofWebhook(Cluster cluster, Webhook hook) {
    List<String> reach = hook.namespaces(cluster);
    List<Attempt> victims =
        Attempt.all(cluster).stream()
            .filter(
                it ->
                    it.refusal().isEmpty()
                        ? hook.intercepts(cluster, it.maker())
                        : it.nameAfter(Webhook.FAILED).equals(hook.name()))
            .sorted(Comparator.comparing(Attempt::refused).reversed())
            .toList();
    if (victims.isEmpty()
        && (hook.resources().isEmpty()
            || (reach.isEmpty() && cluster.knows(Kinds.NAMESPACE, "")))) {
      return Optional.empty();
    }
    return Optional.of(
        new Callout(
            hook.configuration(),
            "Admission webhook %s of %s".formatted(hook.name(), hook.configuration()),
            hook.json().path("clientConfig"),
            "it fails closed (failurePolicy Fail), so "
                + (victims.isEmpty()
                    ? "the requests for "
                        + Prose.list(hook.resources())
                        + " that it matches are refused"
                    : "no pod of "
                        + Prose.list(victims.stream().map(Attempt::workload).distinct().toList())
                        + " can be created"),
            "If the webhook is no longer wanted, run `kubectl delete %s`."
                .formatted(hook.configuration().arguments()),
            victims.isEmpty()
                ? ""
                : victims
                    .getFirst()
                    .after(hook.name() + "\": ")
                    .replace("failed to call webhook: ", ""),
            victims,
            reach));
  }

  /** With a single version there is nothing to convert. */
  private static Optional<Callout> ofConversion(KubeObject crd) {
    Set<String> versions = new TreeSet<>(Json.strings(crd.status().path("storedVersions")));
    Json.items(crd.spec().path("versions"))
        .filter(it -> Json.isTrue(it.path("served")) || Json.isTrue(it.path("storage")))
        .forEach(it -> versions.add(Json.text(it.path("name"))));
    return Optional.of(crd.spec().at("/conversion/webhook/clientConfig"))
        .filter(config -> config.isObject() && versions.size() > 1)
        .map(
            config ->
                new Callout(
                    Ref.of(crd),
                    "The conversion webhook of " + Ref.of(crd),
                    config,
                    "its objects cannot be converted between "
                        + Prose.list(versions)
                        + ", which breaks reading them and deleting their namespaces",
                    "If its operator is gone for good, set spec.conversion.strategy to None.",
                    "",
                    List.of(),
                    List.of()));
  }

  private static Optional<Callout> ofApi(KubeObject api) {
    return Condition.find(api, "Available")
        .filter(it -> !it.holds() && api.spec().path("service").isObject())
        .map(
            it ->
                new Callout(
                    Ref.of(api),
                    Ref.of(api).toString(),
                    api.spec(),
                    "that API is unavailable, so discovery fails for its clients and no namespace can finish deleting",
                    "If the API is no longer wanted, run `kubectl delete %s`."
                        .formatted(Ref.of(api).arguments()),
                    it.reason() + ": " + it.message(),
                    List.of(),
                    List.of()));
  }

  /** It has no name if the server is called by URL. */
  Ref service() {
    return Ref.of(
        Kinds.SERVICE,
        Json.text(config.at("/service/namespace")),
        Json.text(config.at("/service/name")));
  }

  long port() {
    return config.path("service").has("port") ? Json.number(config.at("/service/port")) : 443;
  }

  /** The sentence for a fault, which goes on from "calls Service ...". */
  String sentence(String fault) {
    return "%s calls %s%s; %s."
        .formatted(
            title,
            service().name().isEmpty() ? Json.text(config.path("url")) : service(),
            fault,
            harm);
  }

  /** All that share a Service share its causes. */
  Cause cause(String code, String fault, String fix) {
    return Cause.of(
            code,
            service().name().isEmpty() ? owner : service(),
            sentence(fault),
            fix + " " + remedy)
        .explains(owner)
        // Pods that are still to be made: this is how a namespace learns of it before any harm.
        .explains(reach.stream().map(namespace -> Ref.of(Kinds.POD, namespace, "")).toList())
        .withEvidence(failure.isEmpty() ? List.of() : List.of(failure));
  }
}
