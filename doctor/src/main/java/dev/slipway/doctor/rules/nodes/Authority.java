package dev.slipway.doctor.rules.nodes;

import dev.slipway.core.json.Json;
import dev.slipway.core.pki.Pem;
import dev.slipway.core.text.Prose;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.graph.Cause;
import dev.slipway.doctor.graph.Notes;
import dev.slipway.doctor.graph.Rule;
import dev.slipway.doctor.view.Cluster;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.Optional;

/** A certificate authority of the cluster that is at its end. */
public final class Authority implements Rule {
  /** The one that signs the API server's and the kubelets' certificates. */
  public static final String CLUSTER = "cluster CA";

  /** Replacing a CA takes planning. */
  private static final Duration NOTICE = Duration.ofDays(90);

  @Override
  public void examine(Cluster cluster, Notes notes) {
    cluster.all(Kinds.CONFIG_MAP).stream()
        .filter(map -> map.name().equals("kube-root-ca.crt"))
        .findFirst()
        .flatMap(map -> end(Json.text(map.json().path("data").path("ca.crt"))))
        .flatMap(end -> expiry(CLUSTER, "kube-root-ca.crt", end, cluster.now()))
        .ifPresent(notes::cause);
  }

  /** During a rotation the bundle holds the old one too. */
  private static Optional<Instant> end(String bundle) {
    try {
      return Pem.certificates(bundle).stream()
          .map(it -> it.getNotAfter().toInstant())
          .max(Comparator.naturalOrder());
    } catch (IllegalArgumentException _) {
      return Optional.empty();
    }
  }

  /** Empty while there is time. */
  public static Optional<Cause> expiry(String name, String file, Instant end, Instant now) {
    if (end.isAfter(now.plus(NOTICE))) {
      return Optional.empty();
    }
    boolean over = end.isBefore(now);
    Cause cause =
        Cause.of(
                over ? "authority-expired" : "authority-expiring",
                Components.named(name),
                "The certificate of the %s (%s) %s at %s, and with it all trust in what it has signed."
                    .formatted(
                        name,
                        file,
                        over
                            ? "expired"
                            : "expires in " + Prose.span(Duration.between(now, end)) + ",",
                        end),
                "`kubeadm certs renew` leaves a CA alone. Sign a new certificate with the same key and subject, put it on every host and into every kubeconfig, and restart the control plane and the kubelets.")
            .always();
    return Optional.of(over ? cause : cause.warning());
  }
}
