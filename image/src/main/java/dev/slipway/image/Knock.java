package dev.slipway.image;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.net.Authorities;
import dev.slipway.core.net.Proxies;
import dev.slipway.core.net.ProxyServer;
import dev.slipway.core.pki.Tls;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import javax.net.ssl.SSLException;
import javax.net.ssl.X509TrustManager;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;
import okhttp3.Request;

/** Asks whether a registry answers at all. Jib would try for a minute before it said. */
final class Knock {
  private Knock() {}

  /** Sends no login. Any answer will do. */
  static Optional<Finding> on(String registry, Map<String, String> environment, boolean insecure) {
    try {
      ask("https", registry, environment);
      return Optional.empty();
    } catch (SSLException e) {
      return insecure ? Optional.empty() : Optional.of(Refusals.untrusted(registry, e));
    } catch (IOException e) {
      return insecure && answersPlainly(registry, environment)
          ? Optional.empty()
          : Optional.of(Refusals.unreachable(registry, e));
    }
  }

  private static boolean answersPlainly(String registry, Map<String, String> environment) {
    try {
      ask("http", registry, environment);
      return true;
    } catch (IOException _) {
      return false;
    }
  }

  private static void ask(String scheme, String registry, Map<String, String> environment)
      throws IOException {
    HttpUrl url = HttpUrl.parse(scheme + "://" + registry + "/v2/");
    if (url == null) {
      throw new IOException("it is not a host and a port");
    }
    X509TrustManager trust = Authorities.trusted(environment);
    OkHttpClient.Builder builder =
        new OkHttpClient.Builder()
            .followRedirects(false)
            .sslSocketFactory(Tls.context(trust, null).getSocketFactory(), trust);
    Optional<ProxyServer> proxy = new Proxies(environment).serving(url);
    if (proxy.filter(ProxyServer::socks).isPresent()) {
      throw new Failure(Refusals.socks(registry));
    }
    OkHttpClient client = proxy.map(it -> it.route(builder, Map.of())).orElse(builder).build();
    try {
      client.newCall(new Request.Builder().url(url).build()).execute().close();
    } finally {
      client.connectionPool().evictAll();
    }
  }
}
