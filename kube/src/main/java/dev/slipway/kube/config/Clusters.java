package dev.slipway.kube.config;

import dev.slipway.core.json.Json;
import dev.slipway.core.net.ProxyServer;
import dev.slipway.core.pki.Pem;
import dev.slipway.kube.client.Credentials;
import dev.slipway.kube.client.Endpoint;
import java.util.Map;
import okhttp3.HttpUrl;

/** Reads a kubeconfig's {@code cluster} entries. */
final class Clusters {
  private static final String INSECURE = "insecure-skip-tls-verify";

  private Clusters() {}

  /** How to reach the cluster, without credentials. */
  static Endpoint anonymous(Section cluster) {
    String authority = cluster.pem("certificate-authority", Pem::certificates);
    if (cluster.has(INSECURE) && !cluster.get(INSECURE).isBoolean()) {
      throw cluster.invalid(
          INSECURE, "`" + INSECURE + "` is not a boolean.", "Write true or false, without quotes.");
    }
    boolean insecure = Json.isTrue(cluster.get(INSECURE));
    if (insecure && !authority.isEmpty()) {
      throw cluster.invalid(
          INSECURE,
          "The cluster has a certificate authority, yet `" + INSECURE + "` is true.",
          "Remove one of the two.");
    }
    return new Endpoint(
        url(cluster),
        authority,
        Credentials.token(""),
        insecure,
        cluster.text("tls-server-name"),
        proxyUrl(cluster),
        Map.of());
  }

  private static String proxyUrl(Section cluster) {
    try {
      if (cluster.has("proxy-url")) {
        ProxyServer.parse(cluster.text("proxy-url"));
      }
      return cluster.text("proxy-url");
    } catch (IllegalArgumentException e) {
      throw cluster.invalid(
          "proxy-url",
          "`proxy-url` is unusable: " + e.getMessage() + ".",
          "Write it as http://HOST:PORT or socks5://HOST:PORT.");
    }
  }

  private static String url(Section cluster) {
    String server = cluster.text("server").strip();
    String url = server.contains("://") ? server : "https://" + server;
    HttpUrl parsed = HttpUrl.parse(url);
    if (parsed == null || !parsed.username().isEmpty() || !parsed.password().isEmpty()) {
      throw cluster.invalid(
          "server",
          "`server` is not an http or https URL without a user name.",
          "Write it as https://HOST:PORT.");
    }
    return url;
  }
}
