package dev.slipway.fleet.admit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.json.Json;
import dev.slipway.core.pki.Pem;
import dev.slipway.core.text.Sha256;
import dev.slipway.core.yaml.Yaml;
import dev.slipway.fleet.install.Manifest;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.Resource;
import java.security.cert.X509Certificate;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The hub's address for members, and its CA, as kubeadm publishes them: in a ConfigMap that anyone
 * may read.
 */
public record ClusterInfo(String server, String authorityPem) {
  public static final Key KEY = new Key("kube-public", "cluster-info");

  /** Empty if the hub publishes none, or nothing that is a kubeconfig with an address and a CA. */
  public static Optional<ClusterInfo> read(KubeClient hub) {
    return hub.get(Resource.CONFIG_MAPS, KEY)
        .flatMap(map -> parse(Json.text(map.json().at("/data/kubeconfig"))));
  }

  static Optional<ClusterInfo> parse(String kubeconfig) {
    try {
      JsonNode cluster = Yaml.parse(kubeconfig).at("/clusters/0/cluster");
      String authority =
          new String(
              Base64.getMimeDecoder().decode(Json.text(cluster.path("certificate-authority-data"))),
              UTF_8);
      Pem.certificates(authority);
      return Optional.of(Json.text(cluster.path("server")))
          .filter(server -> !server.isEmpty())
          .map(server -> new ClusterInfo(server, authority));
    } catch (Failure | IllegalArgumentException _) {
      return Optional.empty();
    }
  }

  /** Writes it, unless the hub has it already. */
  public void publish(KubeClient hub) {
    ObjectNode config = Json.object().put("apiVersion", "v1").put("kind", "Config");
    config
        .putArray("clusters")
        .addObject()
        .put("name", "")
        .putObject("cluster")
        .put("server", server)
        .put(
            "certificate-authority-data",
            Base64.getEncoder().encodeToString(authorityPem.getBytes(UTF_8)));
    // A new API server makes this namespace only a moment after it has begun to answer.
    hub.applyIfAbsent(Resource.NAMESPACES, Resource.NAMESPACES.blank(Key.of(KEY.namespace())));
    Manifest.of(
            Resource.CONFIG_MAPS, KEY, Map.of("data", Map.of("kubeconfig", Json.pretty(config))))
        .ensure(hub);
  }

  /** What pins each CA: the digest of its public key, in kubeadm's spelling. */
  public List<String> hashes() {
    return Pem.certificates(authorityPem).stream().map(ClusterInfo::hashOf).toList();
  }

  public static String hashOf(X509Certificate authority) {
    return "sha256:" + Sha256.of(authority.getPublicKey().getEncoded());
  }
}
