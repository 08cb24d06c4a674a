package dev.slipway.doctor.rules.admission;

import dev.slipway.core.json.Json;
import dev.slipway.core.text.Prose;
import dev.slipway.doctor.graph.Cause;
import dev.slipway.doctor.view.Cluster;
import dev.slipway.doctor.view.Pod;
import dev.slipway.doctor.view.StoredCertificate;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Whether the API server can accept the certificate of a server that it calls. */
final class CalloutTrust {
  private CalloutTrust() {}

  static Optional<Cause> fault(Cluster cluster, Callout callout, List<Pod> pods) {
    if (Json.isTrue(callout.config().path("insecureSkipTLSVerify"))) {
      return Optional.empty();
    }
    List<X509Certificate> bundle =
        StoredCertificate.decode(Json.text(callout.config().path("caBundle")));
    String fix =
        "Put the CA that signed the server's certificate into caBundle (`kubectl edit %s`), or repair the injector that should."
            .formatted(callout.owner().arguments());
    if (bundle.isEmpty()) {
      // Without a bundle the host's own roots count, and they may do.
      return Optional.of(
              callout
                  .cause(
                      "callout-untrusted",
                      ", but its caBundle is empty or holds no certificate, so the server's certificate is from an unknown authority",
                      fix)
                  .passing())
          .filter(
              _ ->
                  Stream.of("unknown authority", "unable to load root certificates")
                      .anyMatch(callout.failure()::contains));
    }
    Instant end =
        bundle.stream()
            .map(it -> it.getNotAfter().toInstant())
            .max(Comparator.naturalOrder())
            .orElseThrow();
    if (end.isBefore(cluster.now())) {
      return Optional.of(
          callout.cause(
              "callout-untrusted",
              ", but the CA certificate in its caBundle expired at " + end,
              "Issue a new CA and certificate. " + fix));
    }
    return ofServer(cluster, callout, pods, bundle, fix);
  }

  private static Optional<Cause> ofServer(
      Cluster cluster, Callout callout, List<Pod> pods, List<X509Certificate> bundle, String fix) {
    String host = callout.service().name() + "." + callout.service().namespace() + ".svc";
    List<StoredCertificate> mounted =
        pods.stream()
            .limit(1)
            .flatMap(pod -> StoredCertificate.mountedBy(cluster, pod).stream())
            .filter(it -> !it.isAuthority() || !it.names().isEmpty())
            .toList();
    List<StoredCertificate> named = mounted.stream().filter(it -> it.covers(host)).toList();
    if (!named.isEmpty()) {
      return named.stream().anyMatch(it -> it.isSignedByOneOf(bundle))
          ? named.stream()
              .filter(_ -> named.size() == 1)
              .findFirst()
              .flatMap(it -> expired(cluster, callout, it))
          : Optional.of(
              callout
                  .cause(
                      "callout-untrusted",
                      ", but its caBundle does not hold the CA that signed the certificate in %s (%s)"
                          .formatted(named.getFirst().secret(), named.getFirst().issuer()),
                      fix)
                  .passing());
    }
    return mounted.stream()
        .filter(
            it ->
                it.isSignedByOneOf(bundle)
                    || callout.failure().contains("certificate is valid for"))
        .findFirst()
        .map(
            it ->
                callout.cause(
                    "callout-certificate-names",
                    ", but the certificate in %s is valid for the names %s, not for %s"
                        .formatted(it.secret(), Prose.list(it.names()), host),
                    "Issue the certificate again with %s among its DNS names (SANs)."
                        .formatted(host)));
  }

  private static Optional<Cause> expired(
      Cluster cluster, Callout callout, StoredCertificate certificate) {
    return certificate
        .lapse(cluster.now())
        .map(
            lapse ->
                Cause.of(
                        StoredCertificate.LAPSED,
                        certificate.secret(),
                        callout.sentence(
                            ", whose certificate in %s %s".formatted(certificate.secret(), lapse)),
                        certificate.renewal())
                    .explains(callout.owner()));
  }
}
