package dev.slipway.kube.client;

import static java.util.Objects.requireNonNull;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.net.Authorities;
import dev.slipway.core.net.Proxies;
import dev.slipway.core.net.ProxyServer;
import dev.slipway.core.pki.Identity;
import dev.slipway.core.pki.Tls;
import dev.slipway.kube.meter.Meters;
import java.io.IOException;
import java.net.Proxy;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.X509TrustManager;
import okhttp3.CipherSuite;
import okhttp3.ConnectionPool;
import okhttp3.ConnectionSpec;
import okhttp3.Dispatcher;
import okhttp3.Headers;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;
import okhttp3.Protocol;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.WebSocket;
import okhttp3.WebSocketListener;
import org.jspecify.annotations.Nullable;

/**
 * HTTP to one endpoint. It speaks HTTP/1.1: a silent server then costs one connection that times
 * out, not a shared one on which every call hangs.
 */
final class Transport implements AutoCloseable {
  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(5);

  /**
   * The usual suites, ChaCha20 first. Java has the processor's AES only in code from its optimising
   * compiler, and takes five times as long without.
   */
  private static final ConnectionSpec TLS =
      new ConnectionSpec.Builder(ConnectionSpec.MODERN_TLS)
          .cipherSuites(
              requireNonNull(ConnectionSpec.MODERN_TLS.cipherSuites()).stream()
                  .map(CipherSuite::javaName)
                  .sorted(Comparator.comparing(name -> !name.contains("CHACHA20")))
                  .toArray(String[]::new))
          .build();

  /** An HTTP client, and the certificate that its connections were made with. */
  private record Connections(OkHttpClient http, @Nullable Identity certificate) {}

  private final Endpoint endpoint;
  private final String base;
  private final String authority;
  private final Network network;

  private volatile List<X509Certificate> shown = List.of();

  /** The endpoint's own from the start; the environment's once a call has been made. */
  private volatile Optional<ProxyServer> proxy;

  private @Nullable Connections connections;

  Transport(Endpoint endpoint, Network network) {
    if (HttpUrl.parse(endpoint.url()) == null) {
      throw new IllegalArgumentException("\"" + endpoint.url() + "\" is not an http or https URL");
    }
    this.endpoint = endpoint;
    this.network = network;
    proxy = Optional.of(endpoint.proxyUrl()).filter(url -> !url.isEmpty()).map(ProxyServer::parse);
    base = endpoint.url().replaceFirst("/+$", "");
    HttpUrl url = HttpUrl.get(base);
    authority = url.host() + ":" + url.port();
  }

  private Request request(Call call, Credentials.Proof proof) {
    Request.Builder request =
        new Request.Builder()
            .url(base + call.path())
            .header("User-Agent", "slipway")
            .method(
                call.method(),
                call.body().map(bytes -> RequestBody.create(bytes, null)).orElse(null))
            .tag(Duration.class, call.timeout());
    HeaderRules.checked(call.headers()).forEach(request::header);
    if (!proof.token().isEmpty()) {
      request.header(
          "Authorization", "Bearer " + HeaderRules.checked("the token", proof.token().strip()));
    }
    return request.build();
  }

  /** Opens a WebSocket, whose reader has a thread of its own however many others there are. */
  WebSocket upgrade(Call call, WebSocketListener listener) {
    Credentials.Proof proof = endpoint.credentials().current();
    return http(proof.certificate())
        .newBuilder()
        .dispatcher(new Dispatcher(Executors.newVirtualThreadPerTaskExecutor()))
        .pingInterval(call.timeout())
        .build()
        .newWebSocket(request(call, proof), listener);
  }

  Reply send(Call call) {
    return send(call, UnaryOperator.identity());
  }

  /** A write is never sent twice: only its author knows whether that is safe. */
  Reply relay(Call call, List<Header> headers) {
    return send(
        call,
        usual -> {
          Headers.Builder all = usual.headers().newBuilder();
          headers.forEach(header -> all.removeAll(header.name()));
          headers.forEach(header -> all.addUnsafeNonAscii(header.name(), header.value()));
          return usual
              .newBuilder()
              .headers(all.build())
              .method(call.method(), call.body().map(SentOnce::new).orElse(null))
              .build();
        });
  }

  private Reply send(Call call, UnaryOperator<Request> change) {
    Credentials.Proof proof = endpoint.credentials().current();
    Request request = change.apply(request(call, proof));
    try {
      Reply reply = new Reply(http(proof.certificate()).newCall(request).execute());
      Meters.current().called(authority, call.method(), reply.status());
      if (reply.status() == 401) {
        endpoint.credentials().rejected(proof);
      }
      return reply;
    } catch (IOException e) {
      Meters.current().called(authority, call.method(), 0);
      throw unreachable(e);
    } catch (Failure unusableVariable) {
      throw new ApiException(
          0, "", "cannot reach " + base + ": " + unusableVariable.getMessage(), unusableVariable);
    }
  }

  List<X509Certificate> shown() {
    return shown;
  }

  ApiException unreachable(IOException e) {
    String cause = Obstacle.of(e).describe(e, proxy.isPresent());
    String route = proxy.map(server -> " through the proxy " + server).orElse("");
    return new ApiException(0, "", "cannot reach " + base + route + ": " + cause, e);
  }

  private synchronized OkHttpClient http(@Nullable Identity certificate) {
    if (connections == null || !Objects.equals(connections.certificate(), certificate)) {
      close();
      connections = new Connections(connect(certificate), certificate);
    }
    return connections.http();
  }

  private OkHttpClient connect(@Nullable Identity certificate) {
    X509TrustManager trust = new Witness(trust(), chain -> shown = chain);
    SSLSocketFactory sockets =
        NamingSockets.askingFor(
            endpoint.serverName(), Tls.context(trust, certificate).getSocketFactory());
    OkHttpClient.Builder builder =
        new OkHttpClient.Builder()
            .protocols(List.of(Protocol.HTTP_1_1))
            .connectionSpecs(List.of(TLS, ConnectionSpec.CLEARTEXT))
            .dns(network.names()::resolve)
            .socketFactory(network.sockets())
            .addNetworkInterceptor(new KeepAlive())
            .followRedirects(false)
            .fastFallback(false)
            .connectTimeout(CONNECT_TIMEOUT)
            .connectionPool(new ConnectionPool(64, 1, TimeUnit.MINUTES))
            .proxy(Proxy.NO_PROXY)
            .sslSocketFactory(sockets, trust)
            .addInterceptor(
                chain -> {
                  int millis = (int) requireNonNull(chain.request().tag(Duration.class)).toMillis();
                  return chain
                      .withReadTimeout(millis, TimeUnit.MILLISECONDS)
                      .withWriteTimeout(millis, TimeUnit.MILLISECONDS)
                      .proceed(chain.request());
                });
    if (endpoint.insecure()) {
      builder.hostnameVerifier((_, _) -> true);
    } else if (!endpoint.serverName().isEmpty()) {
      var usual = builder.build().hostnameVerifier();
      builder.hostnameVerifier((_, session) -> usual.verify(endpoint.serverName(), session));
    }
    proxy = proxy.or(() -> new Proxies(network.environment()).serving(HttpUrl.get(base)));
    proxy.ifPresent(server -> server.route(builder, HeaderRules.checked(endpoint.proxyHeaders())));
    return builder.build();
  }

  private X509TrustManager trust() {
    if (endpoint.insecure()) {
      return Tls.trustingAll();
    }
    return endpoint.authorityPem().isEmpty()
        ? Authorities.trusted(network.environment())
        : Tls.trusting(endpoint.authorityPem());
  }

  /** Drops idle connections. */
  @Override
  public synchronized void close() {
    if (connections != null) {
      connections.http().connectionPool().evictAll();
    }
  }

  /** Tells what a server showed, since a failed handshake does not. */
  private record Witness(X509TrustManager judge, Consumer<List<X509Certificate>> listener)
      implements X509TrustManager {
    @Override
    public void checkClientTrusted(X509Certificate[] chain, String authType)
        throws CertificateException {
      judge.checkClientTrusted(chain, authType);
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String authType)
        throws CertificateException {
      listener.accept(List.of(chain));
      judge.checkServerTrusted(chain, authType);
    }

    @Override
    public X509Certificate[] getAcceptedIssuers() {
      return judge.getAcceptedIssuers();
    }
  }
}
