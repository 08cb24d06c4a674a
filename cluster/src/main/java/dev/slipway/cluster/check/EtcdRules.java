package dev.slipway.cluster.check;

import dev.slipway.cluster.spec.ApiEndpoint;
import dev.slipway.cluster.spec.Etcd;
import dev.slipway.cluster.spec.Host;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** etcd's ports, folder and timing, or the way to the user's own. */
final class EtcdRules {
  private static final String EXTERNAL = "etcd.external";
  private static final String ENDPOINTS = EXTERNAL + ".endpoints";
  private static final String INVALID = "etcd-external-invalid";
  private static final Map<Integer, String> TAKEN =
      Map.of(
          ApiEndpoint.SERVER_PORT,
          "the API server",
          10_248,
          "the kubelet",
          10_249,
          "kube-proxy",
          10_250,
          "the kubelet",
          10_256,
          "kube-proxy",
          10_257,
          "the controller manager",
          10_259,
          "the scheduler");

  private final Review review;
  private final Etcd etcd;

  EtcdRules(Review review) {
    this.review = review;
    etcd = review.spec().etcd();
  }

  void check() {
    if (etcd.type() == Etcd.Type.EXTERNAL) {
      external(etcd.external());
      return;
    }
    port("etcd.port", etcd.port());
    if (etcd.peerPort() != etcd.port()) {
      port("etcd.peerPort", etcd.peerPort());
    } else if (Syntax.isPort(etcd.port())) {
      review.error(
          "etcd.peerPort",
          "etcd-port-conflict",
          "etcd cannot serve both clients and peers on port " + etcd.port() + ".",
          "Give port and peerPort different numbers, such as 2379 and 2380.");
    }
    if (!Syntax.isDataFolder(etcd.dataDir())) {
      review.error(
          "etcd.dataDir",
          "data-folder-invalid",
          "'%s' is not the absolute path of a folder that etcd can have to itself."
              .formatted(etcd.dataDir()),
          "Name one such as /var/lib/etcd. Deleting the cluster empties it.");
    }
    timing();
  }

  private void port(String path, int port) {
    if (!Syntax.isPort(port)) {
      review.error(
          path,
          "etcd-port-invalid",
          port + " is not a port.",
          "Use a number from 1 to 65535, or leave it out.");
    } else if (TAKEN.containsKey(port)
        && review.spec().etcdHosts().stream().anyMatch(Host::isNode)) {
      review.error(
          path,
          "etcd-port-conflict",
          "Port %d belongs to %s.".formatted(port, TAKEN.get(port)),
          "Choose another, or leave it out.");
    }
  }

  private void timing() {
    OptionalLong heartbeat = millis("heartbeat-interval");
    OptionalLong election = millis("election-timeout");
    if (heartbeat.isPresent()
        && election.isPresent()
        && (election.getAsLong() < 5 * heartbeat.getAsLong() || election.getAsLong() > 50_000)) {
      review.error(
          "etcd.electionTimeout",
          "etcd-timing",
          "etcd does not start with an election timeout of %d ms and a heartbeat of %d ms."
              .formatted(election.getAsLong(), heartbeat.getAsLong()),
          "Make electionTimeout at least five times heartbeatInterval, and at most 50000.");
    }
  }

  private OptionalLong millis(String name) {
    return etcd.flags().stream()
        .filter(flag -> flag.name().equals(name) && flag.value().matches("\\d{1,9}"))
        .mapToLong(flag -> Long.parseLong(flag.value()))
        .reduce((_, later) -> later);
  }

  private void external(Etcd.@Nullable External external) {
    if (external == null || external.endpoints().isEmpty()) {
      review.error(
          ENDPOINTS,
          INVALID,
          "The external etcd has no endpoints.",
          "List its members' client URLs in etcd.external.endpoints.");
      return;
    }
    Review.each(
        ENDPOINTS,
        external.endpoints(),
        (path, url) -> {
          if (!Syntax.isHttpUrl(url)) {
            review.error(
                path,
                INVALID,
                "This endpoint is not an http or https URL.",
                "Write it like https://192.0.2.21:2379.");
          }
        });
    boolean secure = external.endpoints().stream().anyMatch(url -> url.startsWith("https://"));
    boolean plain = external.endpoints().stream().anyMatch(url -> url.startsWith("http://"));
    if (secure && plain) {
      review.error(
          ENDPOINTS,
          INVALID,
          "Some endpoints use https and others http, but the API server speaks one way to all.",
          "Use https for all.");
    } else if (plain) {
      review.warning(
          ENDPOINTS,
          "etcd-unencrypted",
          "The cluster's secrets would travel to etcd unencrypted.",
          "Serve etcd over https, and set caFile, certFile and keyFile.");
    }
    credentials(external);
  }

  private void credentials(Etcd.External external) {
    boolean certificate = has("certFile", !external.certificatePem().isEmpty());
    if (certificate != has("keyFile", external.keyPem().isSet())) {
      review.error(
          EXTERNAL, INVALID, "Only one of certFile and keyFile is set.", "Set both, or neither.");
    } else if (certificate && !has("caFile", !external.authorityPem().isEmpty())) {
      review.error(
          EXTERNAL,
          INVALID,
          "kubeadm takes a client certificate for etcd only together with its CA.",
          "Set caFile.");
    }
  }

  /** A file that is named but cannot be read has been reported already. */
  private boolean has(String field, boolean wasRead) {
    return wasRead || review.spec().origins().isSet(EXTERNAL + "." + field);
  }
}
