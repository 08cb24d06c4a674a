package dev.slipway.local;

import dev.slipway.core.pki.Identity;
import dev.slipway.core.pki.Subject;
import dev.slipway.local.Pki.Authority;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Locale;

/** The certificates that a control plane's own processes and its administrator show. */
public enum Leaf {
  ADMIN(Authority.CLUSTER, Subject.client("slipway-admin", "system:masters")),
  APISERVER(
      Authority.CLUSTER,
      Subject.server(
          "kube-apiserver", List.of(Loopback.ADDRESS, "localhost", "kubernetes.default.svc"))),
  // One identity for all controllers spares the start a service account and token for each.
  CONTROLLER_MANAGER(
      Authority.CLUSTER, Subject.client("system:kube-controller-manager", "system:masters")),
  SCHEDULER(Authority.CLUSTER, Subject.client("system:kube-scheduler")),
  ETCD(Authority.ETCD, Subject.server("etcd", List.of(Loopback.ADDRESS, "localhost"))),
  ETCD_CLIENT(Authority.ETCD, Subject.client("kube-apiserver")),
  FRONT_PROXY_CLIENT(Authority.FRONT_PROXY, Subject.client(Leaf.FRONT_PROXY_USER));

  /** The name under which the API server calls an aggregated API. */
  static final String FRONT_PROXY_USER = "front-proxy-client";

  private final Authority signer;
  private final Subject subject;

  Leaf(Authority signer, Subject subject) {
    this.signer = signer;
    this.subject = subject;
  }

  public Authority signer() {
    return signer;
  }

  public Subject subject() {
    return subject;
  }

  /** The name of its files, without their endings. */
  public String stem() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  Identity in(Pki pki) {
    try {
      return pki.leaf(stem(), signer, subject);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
