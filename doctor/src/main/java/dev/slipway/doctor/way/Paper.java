package dev.slipway.doctor.way;

import dev.slipway.doctor.view.Times;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.cert.CertificateParsingException;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What a certificate says.
 *
 * @param fingerprint the start of its SHA-256, as OpenSSL prints it
 * @param names its DNS names and addresses
 * @param from as ISO text
 * @param until as ISO text
 */
public record Paper(
    String subject,
    String issuer,
    String fingerprint,
    List<String> names,
    String from,
    String until) {
  private static final Set<Integer> DNS_AND_IP = Set.of(2, 7);

  static Paper of(X509Certificate certificate) {
    try {
      byte[] digest = MessageDigest.getInstance("SHA-256").digest(certificate.getEncoded());
      return new Paper(
          certificate.getSubjectX500Principal().getName(),
          certificate.getIssuerX500Principal().getName(),
          HexFormat.ofDelimiter(":").withUpperCase().formatHex(digest, 0, 8),
          namesIn(certificate),
          certificate.getNotBefore().toInstant().toString(),
          certificate.getNotAfter().toInstant().toString());
    } catch (GeneralSecurityException e) {
      throw new IllegalArgumentException("a certificate is damaged", e);
    }
  }

  private static List<String> namesIn(X509Certificate certificate)
      throws CertificateParsingException {
    return Stream.ofNullable(certificate.getSubjectAlternativeNames())
        .flatMap(Collection::stream)
        .filter(entry -> DNS_AND_IP.contains(entry.getFirst()))
        .map(entry -> String.valueOf(entry.get(1)))
        .toList();
  }

  Instant start() {
    return Times.of(from).orElse(Instant.MIN);
  }

  Instant end() {
    return Times.of(until).orElse(Instant.MAX);
  }

  boolean validAt(Instant time) {
    return !time.isBefore(start()) && !time.isAfter(end());
  }

  /** In the last 30 days, or the last tenth of a short life, which rotation leaves unused. */
  boolean endsSoonAfter(Instant time) {
    Duration left = Duration.between(time, end());
    return validAt(time)
        && left.toDays() < 30
        && left.compareTo(Duration.between(start(), end()).dividedBy(10)) < 0;
  }

  boolean covers(String host) {
    String wildcard = "*" + host.substring(Math.max(0, host.indexOf('.')));
    return names.stream()
        .anyMatch(name -> name.equalsIgnoreCase(host) || name.equalsIgnoreCase(wildcard));
  }

  @Override
  public String toString() {
    return "%s (SHA-256 %s)".formatted(subject, fingerprint);
  }
}
