package dev.slipway.doctor.way;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.json.Json;
import dev.slipway.core.pki.Identity;
import dev.slipway.core.pki.Pem;
import dev.slipway.kube.client.ApiException;
import dev.slipway.kube.client.Credentials;
import dev.slipway.kube.client.Endpoint;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** Gets an endpoint's credentials, and notes what they say of themselves. */
final class Logins {
  /** The last second that has a year of four digits. */
  private static final long LAST_SECOND = 253_402_300_799L;

  record Attempt(Credentials.Proof proof, Walk.Login login) {}

  private Logins() {}

  static Attempt of(Endpoint endpoint) {
    try {
      Credentials.Proof proof = endpoint.credentials().current();
      return new Attempt(proof, describe(endpoint, proof));
    } catch (Failure failure) {
      Finding why = failure.findings().getFirst();
      return failed(new Walk.Fault(why.code(), why.message(), why.fix(), why.evidence()));
    } catch (IllegalArgumentException | ApiException e) {
      return failed(
          new Walk.Fault(
              "credentials-unusable",
              "The credentials cannot be used: " + e.getMessage() + ".",
              "",
              List.of()));
    }
  }

  private static Attempt failed(Walk.Fault fault) {
    return new Attempt(
        new Credentials.Proof("", null), new Walk.Login(false, false, "", "", null, false, fault));
  }

  private static Walk.Login describe(Endpoint endpoint, Credentials.Proof proof) {
    JsonNode claims = claims(proof.token());
    long expiry = Json.number(claims.path("exp"));
    Identity identity = proof.certificate();
    List<X509Certificate> authorities = Signatures.authorities(endpoint);
    return new Walk.Login(
        !(endpoint.credentials() instanceof Credentials.Proof),
        !proof.token().isBlank(),
        expiry > 0 && expiry <= LAST_SECOND ? Instant.ofEpochSecond(expiry).toString() : "",
        Json.text(claims.path("sub")),
        identity == null ? null : Paper.of(identity.certificate()),
        identity != null
            && !authorities.isEmpty()
            && Signatures.signer(Pem.certificates(identity.certificatePem()), authorities)
                .isEmpty(),
        identity == null || Signatures.keyFits(identity)
            ? null
            : new Walk.Fault(
                "client-key-mismatch",
                "The client key does not belong to the client certificate %s."
                    .formatted(Paper.of(identity.certificate())),
                "Take `client-key-data` and `client-certificate-data` from the same kubeconfig.",
                List.of()));
  }

  /** Of a JSON Web Token; none for any other. */
  static JsonNode claims(String token) {
    String[] parts = token.strip().split("\\.", -1);
    try {
      return parts.length == 3
          ? Json.parse(Base64.getUrlDecoder().decode(parts[1]))
          : Json.object();
    } catch (IllegalArgumentException | JacksonException _) {
      return Json.object();
    }
  }
}
