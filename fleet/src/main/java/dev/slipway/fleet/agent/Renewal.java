package dev.slipway.fleet.agent;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.pki.Identity;
import dev.slipway.core.pki.Keys;
import dev.slipway.fleet.admit.Application;
import dev.slipway.fleet.member.Agents;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.control.Poll;
import java.security.KeyPair;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;

/** Gets an agent its next certificate, with a new key. */
final class Renewal {
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  private Renewal() {}

  /** From half of its life on, which leaves the other half for a hub that is away. */
  static boolean isDue(X509Certificate certificate, Instant now) {
    Instant from = certificate.getNotBefore().toInstant();
    return now.isAfter(
        from.plus(Duration.between(from, certificate.getNotAfter().toInstant()).dividedBy(2)));
  }

  static Identity obtain(KubeClient hub, Agents.User user, Duration lifetime) {
    KeyPair keys = Keys.generate();
    Application application = Application.toRenew(hub, user, keys, lifetime);
    String certificate =
        Poll.until(PATIENCE, application::certificate)
            .orElseThrow(
                () ->
                    new Failure(
                        Finding.error(
                            "certificate-not-issued",
                            "hub",
                            "The hub has not issued it.",
                            "Check that the hub's controllers and its controller manager run.")));
    return new Identity(certificate, Keys.privatePem(keys));
  }
}
