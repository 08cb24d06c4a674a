package dev.slipway.aws.client;

import dev.slipway.core.net.Authorities;
import dev.slipway.core.net.Proxies;
import dev.slipway.core.pki.Tls;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.net.Proxy;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.X509TrustManager;
import okhttp3.Call;
import okhttp3.ConnectionPool;
import okhttp3.OkHttpClient;
import okhttp3.Protocol;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import software.amazon.awssdk.http.AbortableInputStream;
import software.amazon.awssdk.http.ExecutableHttpRequest;
import software.amazon.awssdk.http.HttpExecuteRequest;
import software.amazon.awssdk.http.HttpExecuteResponse;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.SdkHttpResponse;

/** The SDK's requests, through the same proxies and CAs as all others, and a few at a time. */
final class Transport implements SdkHttpClient {
  private static final int AT_ONCE = 12;
  private static final Set<String> WITH_BODY = Set.of("POST", "PUT", "PATCH");

  private final Proxies proxies;
  private final OkHttpClient direct;
  private final Semaphore turns = new Semaphore(AT_ONCE, true);

  private Transport(Proxies proxies, OkHttpClient direct) {
    this.proxies = proxies;
    this.direct = direct;
  }

  Transport(Map<String, String> environment) {
    Map<String, String> withBundle = new HashMap<>(environment);
    if (!environment.getOrDefault("AWS_CA_BUNDLE", "").isEmpty()) {
      withBundle.put("SSL_CERT_FILE", environment.get("AWS_CA_BUNDLE"));
    }
    X509TrustManager trust = Authorities.trusted(withBundle);
    proxies = new Proxies(environment);
    direct =
        new OkHttpClient.Builder()
            .proxy(Proxy.NO_PROXY)
            .protocols(List.of(Protocol.HTTP_1_1))
            .followRedirects(false)
            // Only the SDK may send again, since conditional writes count its attempts.
            .retryOnConnectionFailure(false)
            // Shorter than AWS keeps an idle connection.
            .connectionPool(new ConnectionPool(AT_ONCE, 5, TimeUnit.SECONDS))
            .connectTimeout(Duration.ofSeconds(5))
            .readTimeout(Duration.ofMinutes(2))
            .sslSocketFactory(Tls.context(trust, null).getSocketFactory(), trust)
            .build();
  }

  /**
   * One with turns of its own, so that a slow service cannot keep the store's lock from being
   * renewed.
   */
  Transport lane() {
    return new Transport(proxies, direct);
  }

  @Override
  public ExecutableHttpRequest prepareRequest(HttpExecuteRequest asked) {
    Request request = translated(asked);
    Call call =
        proxies
            .serving(request.url())
            .map(proxy -> proxy.route(direct.newBuilder(), Map.of()).build())
            .orElse(direct)
            .newCall(request);
    return new ExecutableHttpRequest() {
      @Override
      public HttpExecuteResponse call() throws IOException {
        return answer(call);
      }

      @Override
      public void abort() {
        call.cancel();
      }
    };
  }

  @Override
  public void close() {
    direct.connectionPool().evictAll();
  }

  private HttpExecuteResponse answer(Call call) throws IOException {
    try {
      turns.acquire();
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException();
    }
    try {
      Response response = call.execute();
      return HttpExecuteResponse.builder()
          .response(
              SdkHttpResponse.builder()
                  .statusCode(response.code())
                  .statusText(response.message())
                  .headers(response.headers().toMultimap())
                  .build())
          .responseBody(AbortableInputStream.create(response.body().byteStream(), call::cancel))
          .build();
    } finally {
      turns.release();
    }
  }

  private static Request translated(HttpExecuteRequest asked) {
    SdkHttpRequest head = asked.httpRequest();
    // Otherwise OkHttp would unpack a stored object that is marked as compressed.
    Request.Builder request =
        new Request.Builder().url(head.getUri().toString()).header("Accept-Encoding", "identity");
    head.forEachHeader((name, values) -> request.header(name, String.join(",", values)));
    String method = head.method().name();
    return request
        .method(method, WITH_BODY.contains(method) ? RequestBody.create(body(asked)) : null)
        .build();
  }

  private static byte[] body(HttpExecuteRequest asked) {
    if (asked.contentStreamProvider().isEmpty()) {
      return new byte[0];
    }
    try {
      return asked.contentStreamProvider().get().newStream().readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
