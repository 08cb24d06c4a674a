package dev.slipway.aws.site;

import dev.slipway.aws.spec.Api;
import dev.slipway.aws.spec.Layout;
import dev.slipway.aws.store.Store;
import dev.slipway.cluster.recipe.Pki;
import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.pki.CertificateAuthority;
import dev.slipway.core.pki.Subject;
import dev.slipway.core.text.Prose;
import dev.slipway.hosts.known.KnownCluster;
import dev.slipway.kube.client.Credentials;
import dev.slipway.kube.client.Endpoint;
import java.time.Duration;
import java.util.Locale;

/** Ways to a cluster's API, with credentials that are made on the spot. */
final class Entrance {
  private Entrance() {}

  /** As a master, since that has to work before the cluster has any role binding. */
  static Endpoint forOurselves(String host, Pki pki) {
    return at(
        host,
        pki,
        certificate(pki, Subject.client("slipway", "system:masters"), Duration.ofDays(2)));
  }

  /** With no credential if the lifetime is zero. */
  static Endpoint forUser(Store store, String cluster, Duration lifetime) {
    Layout layout = new Layout(cluster);
    String host = store.load(Charter.key(layout), Charter.FORMAT).map(Charter::apiHost).orElse("");
    Pki pki =
        store
            .load(Grounds.keysKey(layout), Grounds.KEYS)
            .filter(_ -> !host.isEmpty())
            .orElseThrow(() -> new Failure(unknown(store, cluster)));
    return at(
        host,
        pki,
        lifetime.isZero()
            ? Credentials.token("")
            : certificate(pki, Subject.client("kubernetes-admin", KnownCluster.ADMINS), lifetime));
  }

  static Finding unknown(Store store, String cluster) {
    return Finding.error(
        "cluster-not-built",
        cluster,
        "%s has no cluster %s that Slipway has built.".formatted(store.url(), Prose.quote(cluster)),
        "Check the name and the store, or run `slipway apply` to its end.");
  }

  private static Endpoint at(String host, Pki pki, Credentials credentials) {
    return Endpoint.of(
        "https://" + host.toLowerCase(Locale.ROOT) + ":" + Api.PORT,
        pki.kubernetes().certificatePem(),
        credentials);
  }

  private static Credentials certificate(Pki pki, Subject subject, Duration lifetime) {
    return Credentials.certificate(
        new CertificateAuthority(pki.kubernetes()).issue(subject, lifetime));
  }
}
