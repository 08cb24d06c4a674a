package dev.slipway.cluster.recipe;

import dev.slipway.core.pki.CertificateAuthority;
import dev.slipway.core.pki.Identity;
import dev.slipway.core.pki.Subject;
import dev.slipway.core.text.Secret;
import java.time.Duration;

/** What gets a kubelet into its cluster. It renews its certificate by itself from then on. */
public sealed interface Admission {
  /** For a node whose name is known beforehand. It joins the moment that an API server is up. */
  record Certificate(Identity identity) implements Admission {}

  /** A bootstrap token, for a node of any name, which trades it for a certificate. */
  record Token(Secret token) implements Admission {}

  /** For a control plane of any name, which holds the CA and so signs for itself. */
  record Own() implements Admission {}

  static Admission byCertificate(Pki pki, String nodeName) {
    return new Certificate(
        new CertificateAuthority(pki.kubernetes())
            .issue(
                Subject.client("system:node:" + nodeName, "system:nodes"), Duration.ofDays(365)));
  }
}
