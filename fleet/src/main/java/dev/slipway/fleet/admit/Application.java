package dev.slipway.fleet.admit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.json.Json;
import dev.slipway.core.pki.CertificateRequest;
import dev.slipway.fleet.member.Agents;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.object.Condition;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.KubeObject;
import java.security.KeyPair;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import tools.jackson.databind.node.ObjectNode;

/** A CertificateSigningRequest for an agent, from the side that asks. */
public final class Application {
  static final String SIGNER = "kubernetes.io/kube-apiserver-client";
  static final List<String> USAGES = List.of("client auth", "digital signature");

  /** On a request that is made with a token: the {@link Applicant}. */
  static final String APPLICANT = "slipway.dev/applicant";

  /**
   * What a cluster says of itself as it registers.
   *
   * @param id the UID of its {@code kube-system}
   */
  public record Applicant(
      int version,
      String id,
      String provider,
      String region,
      List<String> zones,
      Map<String, String> labels) {
    public static final int VERSION = 1;
  }

  private final KubeClient hub;
  private final KubeObject request;

  private Application(KubeClient hub, KubeObject request) {
    this.hub = hub;
    this.request = request;
  }

  /** With a token, and the key that the user's name is made from. */
  public static Application toRegister(
      KubeClient hub, Agents.User user, KeyPair keys, Duration lifetime, Applicant applicant) {
    // Whoever has a token may read a request whose name is known.
    ObjectNode request =
        draft(Key.of("slipway-register-" + UUID.randomUUID()), user, keys, lifetime);
    request.withObject("/metadata/annotations").put(APPLICANT, Json.tree(applicant).toString());
    return new Application(hub, hub.create(Agents.SIGNING_REQUESTS, request));
  }

  /** With the agent's present certificate. */
  public static Application toRenew(
      KubeClient hub, Agents.User user, KeyPair keys, Duration lifetime) {
    Key key = Agents.renewalRequest(user.cluster());
    // Whoever has a token may have made a request of this name, and one that outlasts deletion.
    hub.get(Agents.SIGNING_REQUESTS, key)
        .filter(old -> !old.finalizers().isEmpty())
        .ifPresent(
            _ ->
                hub.merge(
                    Agents.SIGNING_REQUESTS,
                    key,
                    Json.object().set("metadata", Json.object().putNull("finalizers"))));
    hub.delete(Agents.SIGNING_REQUESTS, key);
    return new Application(
        hub, hub.apply(Agents.SIGNING_REQUESTS, draft(key, user, keys, lifetime)));
  }

  /**
   * Looks once. Empty while the certificate is not there.
   *
   * @throws Failure with the hub's words, if it refuses
   */
  public Optional<String> certificate() {
    Optional<KubeObject> now = current();
    for (String refusal : List.of("Denied", "Failed")) {
      Optional<Condition> said = now.flatMap(it -> Condition.find(it, refusal));
      if (said.isPresent()) {
        throw new Failure(Denial.read(said.get()));
      }
    }
    return now.map(it -> Json.text(it.status().path("certificate")))
        .filter(text -> !text.isEmpty())
        .map(text -> new String(Base64.getDecoder().decode(text), UTF_8));
  }

  /** Whether the hub's controllers have done their part, which leaves the signing. */
  public boolean approved() {
    return current().flatMap(it -> Condition.find(it, "Approved")).isPresent();
  }

  private Optional<KubeObject> current() {
    return hub.get(Agents.SIGNING_REQUESTS, request.key())
        .filter(it -> it.uid().equals(request.uid()));
  }

  private static ObjectNode draft(Key key, Agents.User user, KeyPair keys, Duration lifetime) {
    ObjectNode request = Agents.SIGNING_REQUESTS.blank(key);
    request
        .putObject("spec")
        .put("signerName", SIGNER)
        .put("expirationSeconds", lifetime.toSeconds())
        .put(
            "request",
            Base64.getEncoder()
                .encodeToString(CertificateRequest.write(user.name(), keys).getBytes(UTF_8)))
        .set("usages", Json.tree(USAGES));
    return request;
  }
}
