package dev.slipway.core.net;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.URLDecoder;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import okhttp3.Credentials;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import org.jspecify.annotations.Nullable;

/**
 * An HTTP or SOCKS 5 proxy. Either kind resolves the target's name itself.
 *
 * @param user "" if it asks for no login
 */
public record ProxyServer(boolean socks, String host, int port, String user, String password) {
  private static final Pattern URL =
      Pattern.compile(
          "((?<scheme>\\w+)://)?((?<user>[^:/]*)(:(?<password>[^/]*))?@)?(?<address>[^/@]+)/?");
  private static final Pattern PORT = Pattern.compile(".*:\\d+");
  private static final int SOCKS_PORT = 1080;

  /**
   * Reads {@code [http|socks5://][USER[:PASSWORD]@]HOST[:PORT]}.
   *
   * @throws IllegalArgumentException with a message that quotes none of the URL
   */
  public static ProxyServer parse(String url) {
    Matcher parts = URL.matcher(url.strip());
    HttpUrl address = parts.matches() ? HttpUrl.parse("http://" + parts.group("address")) : null;
    if (address == null || address.query() != null || address.fragment() != null) {
      throw new IllegalArgumentException(
          "the proxy URL is not of the form SCHEME://[USER:PASSWORD@]HOST[:PORT]");
    }
    boolean socks =
        switch (Objects.toString(parts.group("scheme"), "http").toLowerCase(Locale.ROOT)) {
          case "http" -> false;
          case "socks5", "socks5h" -> true;
          default ->
              throw new IllegalArgumentException("the proxy URL's scheme is not http or socks5");
        };
    return new ProxyServer(
        socks,
        address.host(),
        socks && !PORT.matcher(parts.group("address")).matches() ? SOCKS_PORT : address.port(),
        decoded(parts.group("user")),
        decoded(parts.group("password")));
  }

  /**
   * Makes a client send everything through this proxy.
   *
   * @param headers for the eyes of an HTTP proxy alone
   */
  public OkHttpClient.Builder route(OkHttpClient.Builder client, Map<String, String> headers) {
    if (socks) {
      return client
          .proxy(Proxy.NO_PROXY)
          .dns(name -> List.of(SocksSockets.unresolved(name)))
          .socketFactory(new SocksSockets(this));
    }
    return client
        .proxy(new Proxy(Proxy.Type.HTTP, InetSocketAddress.createUnresolved(host, port)))
        // OkHttp asks once before each CONNECT. A real challenge after that is a refusal.
        .proxyAuthenticator(
            (_, challenge) ->
                "OkHttp-Preemptive".equals(challenge.header("Proxy-Authenticate"))
                    ? introduced(challenge.request(), headers)
                    : null)
        .addNetworkInterceptor(
            chain ->
                chain.proceed(
                    chain.request().isHttps()
                        ? chain.request()
                        : introduced(chain.request(), headers)));
  }

  private Request introduced(Request request, Map<String, String> headers) {
    Request.Builder builder = request.newBuilder();
    if (!user.isEmpty()) {
      builder.header("Proxy-Authorization", Credentials.basic(user, password, UTF_8));
    }
    headers.forEach(builder::header);
    return builder.build();
  }

  private static String decoded(@Nullable String text) {
    try {
      return text == null ? "" : URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
    } catch (IllegalArgumentException _) {
      throw new IllegalArgumentException("the proxy URL's login has a % that is not written %25");
    }
  }

  /** Leaves out the login. */
  @Override
  public String toString() {
    return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
  }
}
