package dev.slipway.fleet.admit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slipway.core.finding.Finding;
import dev.slipway.core.json.Json;
import dev.slipway.core.pki.CertificateRequest;
import dev.slipway.fleet.api.cluster.Cluster;
import dev.slipway.fleet.member.Agents;
import dev.slipway.kube.object.KubeObject;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** Judges a request for an agent's certificate. Pure. */
final class Admission {
  sealed interface Ruling {
    /** The Cluster is there, with this key. */
    record Approve() implements Ruling {}

    /** The name is free. */
    record Enrol(Agents.User user, Application.Applicant applicant) implements Ruling {}

    /** The token was made for this very Cluster. */
    record Rekey(Cluster cluster, Agents.User user) implements Ruling {}

    record Deny(Finding why) implements Ruling {}
  }

  private Admission() {}

  /** Whether a token's holder or an agent asks. The API server fills in these fields itself. */
  static boolean concerns(KubeObject request) {
    return groupsOf(request).contains(JoinTokens.GROUP) || askerOf(request).isPresent();
  }

  static Ruling judge(KubeObject request, List<Cluster> clusters, String hubId) {
    CertificateRequest asked = plainRequest(request).orElse(null);
    Agents.User user = asked == null ? null : Agents.User.parse(asked.user()).orElse(null);
    if (asked == null || user == null) {
      return invalid("It must be for a client certificate with an agent's name, and nothing else.");
    }
    Optional<Cluster> namesake =
        clusters.stream().filter(it -> it.name().equals(user.cluster())).findFirst();
    if (askerOf(request).isPresent()) {
      return askerOf(request).get().equals(user)
              && namesake.filter(it -> renews(it, user)).isPresent()
          ? new Ruling.Approve()
          : invalid("An agent may only renew its own, while its cluster is a member.");
    }
    Application.Applicant applicant = applicantOf(request).orElse(null);
    if (applicant == null || !Agents.User.of(user.cluster(), asked.key()).equals(user)) {
      return invalid("It must say which cluster asks, and its name must be made from its key.");
    }
    Optional<String> tokenFor = JoinTokens.clusterOf(groupsOf(request));
    if (tokenFor.filter(name -> !name.equals(user.cluster())).isPresent()) {
      return deny(
          "token-for-other-cluster",
          "This token registers only the cluster " + tokenFor.get() + ".",
          "Use that name, or another token.");
    }
    return twin(user, applicant, clusters, hubId)
        .orElseGet(
            () ->
                namesake
                    .map(it -> again(it, user, applicant, tokenFor.isPresent()))
                    .orElse(new Ruling.Enrol(user, applicant)));
  }

  private static boolean renews(Cluster cluster, Agents.User user) {
    return cluster.pulls() && List.of("", user.key()).contains(Agents.keyOf(cluster.object()));
  }

  private static Optional<Ruling> twin(
      Agents.User user, Application.Applicant applicant, List<Cluster> clusters, String hubId) {
    if (applicant.id().equals(hubId)) {
      return Optional.of(
          deny(
              "member-is-hub",
              "This cluster is the hub itself.",
              "Name the member with --cluster-kubeconfig and --cluster-context."));
    }
    return clusters.stream()
        .filter(it -> it.spec().id().equals(applicant.id()) && !it.name().equals(user.cluster()))
        .findFirst()
        .map(
            it ->
                deny(
                    "cluster-already-joined",
                    "This cluster is already a member, as " + it.name() + ".",
                    "Use that name, or first run `slipway fleet unjoin " + it.name() + "`."));
  }

  private static Ruling again(
      Cluster cluster, Agents.User user, Application.Applicant applicant, boolean ownToken) {
    String name = cluster.name();
    String unjoin = "first run `slipway fleet unjoin " + name + "`";
    if (cluster.object().terminating()) {
      return deny(
          "cluster-being-deleted",
          "The Cluster " + name + " is being deleted.",
          "Wait until it is gone, and register then.");
    }
    if (!cluster.pulls() || !List.of("", applicant.id()).contains(cluster.spec().id())) {
      return deny(
          "cluster-name-taken",
          "The name "
              + name
              + " belongs to "
              + (cluster.pulls() ? "another cluster." : "a member in Push mode."),
          "Choose another name, or " + unjoin + ", which leaves its workloads running.");
    }
    if (Agents.keyOf(cluster.object()).equals(user.key())) {
      return new Ruling.Approve();
    }
    return ownToken
        ? new Ruling.Rekey(cluster, user)
        : deny(
            "cluster-name-taken",
            "The name "
                + name
                + " is taken, and not by this agent's key. Only a token that was made for it gives it another.",
            Agents.renewal(name));
  }

  private static Optional<CertificateRequest> plainRequest(KubeObject request) {
    JsonNode spec = request.spec();
    boolean plain =
        Json.text(spec.path("signerName")).equals(Application.SIGNER)
            && Application.USAGES.containsAll(Json.strings(spec.path("usages")));
    return plain
        ? CertificateRequest.read(
            new String(Base64.getDecoder().decode(Json.text(spec.path("request"))), UTF_8))
        : Optional.empty();
  }

  private static Optional<Application.Applicant> applicantOf(KubeObject request) {
    try {
      return Optional.of(
              Json.read(
                  Json.parse(request.annotation(Application.APPLICANT)),
                  Application.Applicant.class))
          .filter(it -> it.version() == Application.Applicant.VERSION && !it.id().isEmpty());
    } catch (JacksonException _) {
      return Optional.empty();
    }
  }

  private static List<String> groupsOf(KubeObject request) {
    return Json.strings(request.spec().path("groups"));
  }

  private static Optional<Agents.User> askerOf(KubeObject request) {
    return Agents.User.parse(Json.text(request.spec().path("username")));
  }

  private static Ruling invalid(String rule) {
    return deny(
        "certificate-denied",
        "The hub refuses this request for a certificate. " + rule,
        "Use `slipway fleet register`, in the hub's version.");
  }

  private static Ruling deny(String code, String message, String fix) {
    return new Ruling.Deny(Finding.error(code, "hub", message, fix));
  }
}
