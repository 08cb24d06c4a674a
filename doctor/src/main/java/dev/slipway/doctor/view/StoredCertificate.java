package dev.slipway.doctor.view;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slipway.core.json.Json;
import dev.slipway.core.pki.Pem;
import dev.slipway.core.text.Prose;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import java.security.GeneralSecurityException;
import java.security.cert.CertificateParsingException;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The certificate under {@code tls.crt} in a Secret.
 *
 * @param chain never empty, and led by the certificate itself
 */
public record StoredCertificate(Ref secret, List<X509Certificate> chain) {
  /** The code of the cause for one that is out of its time, whichever rule meets it. */
  public static final String LAPSED = "certificate-out-of-date";

  private static final Integer DNS_NAME = 2;

  /** One may be issued while evidence is collected, or by a clock that is ahead. */
  private static final Duration CLOCK_SKEW = Duration.ofMinutes(1);

  private record Parsed(Map<Ref, Optional<StoredCertificate>> bySecret) {}

  public static Optional<StoredCertificate> in(Cluster cluster, Ref secret) {
    return cluster
        .derived(Parsed.class, _ -> new Parsed(new HashMap<>()))
        .bySecret()
        .computeIfAbsent(
            secret,
            _ ->
                cluster
                    .get(secret)
                    .map(it -> decode(Json.text(it.json().path("data").path("tls.crt"))))
                    .filter(chain -> !chain.isEmpty())
                    .map(chain -> new StoredCertificate(secret, chain)));
  }

  public static List<StoredCertificate> mountedBy(Cluster cluster, Pod pod) {
    return Json.items(pod.spec().path("volumes"))
        .flatMap(
            volume ->
                Stream.concat(
                    Stream.of(volume.at("/secret/secretName")),
                    Json.items(volume.at("/projected/sources"))
                        .map(source -> source.at("/secret/name"))))
        .map(Json::text)
        .filter(name -> !name.isEmpty())
        .flatMap(name -> in(cluster, Ref.of(Kinds.SECRET, pod.namespace(), name)).stream())
        .toList();
  }

  /** From PEM in base64; none if it is anything else. */
  public static List<X509Certificate> decode(String base64) {
    try {
      return Pem.certificates(new String(Base64.getMimeDecoder().decode(base64), UTF_8));
    } catch (IllegalArgumentException _) {
      return List.of();
    }
  }

  public Instant end() {
    return chain.getFirst().getNotAfter().toInstant();
  }

  public Instant start() {
    return chain.getFirst().getNotBefore().toInstant();
  }

  public String issuer() {
    return chain.getFirst().getIssuerX500Principal().getName();
  }

  public boolean isAuthority() {
    return chain.getFirst().getBasicConstraints() >= 0;
  }

  /** Such as "expired at ..."; empty while it is valid. */
  public Optional<String> lapse(Instant now) {
    if (end().isBefore(now)) {
      return Optional.of(
          "expired at %s, %s ago".formatted(end(), Prose.span(Duration.between(end(), now))));
    }
    return start().isAfter(now.plus(CLOCK_SKEW))
        ? Optional.of("is not valid until " + start())
        : Optional.empty();
  }

  /** How to replace it. */
  public String renewal() {
    return "Renew it at its issuer, or store a new one with `kubectl create secret tls %s -n %s --cert=FILE --key=FILE --dry-run=client -o yaml | kubectl apply -f -`. Then restart the pods that read it only once."
        .formatted(Prose.shell(secret.name()), Prose.shell(secret.namespace()));
  }

  /** Its DNS names. Clients no longer look at the common name. */
  public List<String> names() {
    try {
      return Stream.ofNullable(chain.getFirst().getSubjectAlternativeNames())
          .flatMap(Collection::stream)
          .filter(name -> DNS_NAME.equals(name.getFirst()))
          .map(name -> String.valueOf(name.get(1)))
          .toList();
    } catch (CertificateParsingException _) {
      return List.of();
    }
  }

  public boolean covers(String host) {
    String wildcard = "*" + host.substring(Math.max(0, host.indexOf('.')));
    return names().stream()
        .anyMatch(name -> name.equalsIgnoreCase(host) || name.equalsIgnoreCase(wildcard));
  }

  public boolean isSignedByOneOf(List<X509Certificate> authorities) {
    return chain.stream()
        .anyMatch(
            link ->
                authorities.stream()
                    .anyMatch(authority -> link.equals(authority) || signed(authority, link)));
  }

  private static boolean signed(X509Certificate authority, X509Certificate certificate) {
    try {
      certificate.verify(authority.getPublicKey());
      return true;
    } catch (GeneralSecurityException _) {
      return false;
    }
  }
}
