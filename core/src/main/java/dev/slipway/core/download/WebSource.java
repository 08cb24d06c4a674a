package dev.slipway.core.download;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slipway.core.net.Authorities;
import dev.slipway.core.net.Proxies;
import dev.slipway.core.net.ProxyServer;
import dev.slipway.core.pki.Tls;
import dev.slipway.core.text.Reasons;
import java.io.IOException;
import java.net.Proxy;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import javax.net.ssl.SSLException;
import javax.net.ssl.X509TrustManager;
import okhttp3.Credentials;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;
import okhttp3.Protocol;
import okhttp3.Request;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;

/** Files over HTTP. It follows redirects itself, since each host may have another proxy. */
final class WebSource implements Source {
  private static final int MOST_REDIRECTS = 10;
  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(10);
  private static final Duration SILENCE = Duration.ofSeconds(30);

  private final Function<String, HttpUrl> urls;
  private final Map<String, String> environment;
  private @Nullable OkHttpClient direct;

  WebSource(Function<String, HttpUrl> urls, Map<String, String> environment) {
    this.urls = urls;
    this.environment = Map.copyOf(environment);
  }

  @Override
  public String locate(String path) {
    return urls.apply(path).newBuilder().username("").password("").toString();
  }

  @Override
  public Body open(String path) throws IOException {
    HttpUrl url = urls.apply(path);
    for (int redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
      Response response = get(url);
      if (response.code() == 200) {
        return new Body(response.body().byteStream(), response.body().contentLength());
      }
      response.close();
      String location = response.isRedirect() ? response.header("Location") : null;
      // A login in the URL carries over to relative locations only.
      HttpUrl next = location == null ? null : url.resolve(location);
      if (next == null) {
        throw refusal(locate(path), response.code());
      }
      if (url.isHttps() && !next.isHttps()) {
        throw SourceUnavailable.unreachable(locate(path), "it redirects to plain http", false);
      }
      url = next;
    }
    throw SourceUnavailable.unreachable(locate(path), "it redirects without end", false);
  }

  private Response get(HttpUrl url) throws IOException {
    // Unless told "identity", OkHttp would unpack a .tar.gz that a server labels as gzip-encoded.
    Request.Builder request =
        new Request.Builder()
            .url(url)
            .header("User-Agent", "slipway")
            .header("Accept-Encoding", "identity");
    if (!url.username().isEmpty() || !url.password().isEmpty()) {
      request.header("Authorization", Credentials.basic(url.username(), url.password(), UTF_8));
    }
    Optional<ProxyServer> proxy = new Proxies(environment).serving(url);
    if (proxy.isEmpty()) {
      return direct().newCall(request.build()).execute();
    }
    try {
      return proxy
          .get()
          .route(direct().newBuilder(), Map.of())
          .build()
          .newCall(request.build())
          .execute();
    } catch (SSLException e) {
      throw e;
    } catch (IOException e) {
      throw new IOException(Reasons.of(e) + " (through the proxy " + proxy.get() + ")", e);
    }
  }

  /** Made on first use, since reading the CAs takes time that a cached file need not cost. */
  private synchronized OkHttpClient direct() {
    if (direct == null) {
      X509TrustManager trust = Authorities.trusted(environment);
      direct =
          new OkHttpClient.Builder()
              .proxy(Proxy.NO_PROXY)
              .protocols(List.of(Protocol.HTTP_1_1))
              .followRedirects(false)
              .connectTimeout(CONNECT_TIMEOUT)
              .readTimeout(SILENCE)
              .sslSocketFactory(Tls.context(trust, null).getSocketFactory(), trust)
              .build();
    }
    return direct;
  }

  private static SourceUnavailable refusal(String place, int status) {
    return status == 404 || status == 410
        ? SourceUnavailable.absent(place)
        : SourceUnavailable.unreachable(
            place, "the answer is HTTP " + status, status >= 500 || status == 429 || status == 408);
  }
}
