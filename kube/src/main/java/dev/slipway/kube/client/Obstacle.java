package dev.slipway.kube.client;

import java.io.IOException;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.security.cert.CertificateException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLPeerUnverifiedException;

/** What kept a call from getting an answer. The first four are of the proxy, if there is one. */
public enum Obstacle {
  UNKNOWN_NAME,
  NO_ROUTE,
  REFUSED,
  /** No connection came about, and none was refused. */
  DROPPED,
  /** The proxy answered, and would not connect. */
  PROXY_DECLINED,
  /** The connection was accepted, and nothing came. */
  SILENT,
  HUNG_UP,
  NOT_TLS,
  UNTRUSTED,
  OTHER_NAME,
  /** The server ended the handshake over the client's certificate, or the lack of one. */
  CLIENT_CERTIFICATE,
  OTHER;

  /** The runtime tells these apart only by its words. The first that matches counts. */
  private static final List<Map.Entry<Pattern, Obstacle>> WORDS =
      List.of(
          words("for connect|with proxy|socks|^the proxy", PROXY_DECLINED),
          words("no route|(network|host) is (unreachable|down)", NO_ROUTE),
          words("connect(ion)? timed out", DROPPED),
          words("unrecognized ssl message|plaintext|unrecognized record", NOT_TLS),
          words(
              "bad_certificate|certificate_(required|expired|unknown)|unknown_ca",
              CLIENT_CERTIFICATE),
          words("reset|terminated|end of stream|broken pipe|shut down", HUNG_UP));

  private static Map.Entry<Pattern, Obstacle> words(String regex, Obstacle meaning) {
    return Map.entry(Pattern.compile(regex, Pattern.CASE_INSENSITIVE), meaning);
  }

  static Obstacle of(IOException e) {
    return switch (e) {
      case UnknownHostException _ -> UNKNOWN_NAME;
      case NoRouteToHostException _ -> NO_ROUTE;
      case SSLPeerUnverifiedException _ -> OTHER_NAME;
      case SSLException _ when e.getCause() instanceof CertificateException -> UNTRUSTED;
      case ConnectException _ -> byWords(e.getCause() == null ? e : e.getCause(), REFUSED);
      case SocketTimeoutException _ -> byWords(e, SILENT);
      default -> byWords(e, OTHER);
    };
  }

  private static Obstacle byWords(Throwable e, Obstacle otherwise) {
    String message = Objects.toString(e.getMessage(), "");
    return WORDS.stream()
        .filter(it -> it.getKey().matcher(message).find())
        .map(Map.Entry::getValue)
        .findFirst()
        .orElse(otherwise);
  }

  /** As a clause about the server. */
  String describe(IOException e, boolean proxied) {
    return switch (this) {
      case UNKNOWN_NAME ->
          proxied ? "the proxy's name does not resolve" : "its name does not resolve";
      case REFUSED -> proxied ? "the proxy refuses connections" : "it refuses connections";
      case NO_ROUTE -> "there is no route to it";
      case DROPPED, SILENT -> "it does not answer in time";
      case NOT_TLS -> "it does not speak TLS";
      case OTHER_NAME -> "its certificate is for another name";
      case UNTRUSTED -> "its certificate has expired or is not signed by the given CA";
      case PROXY_DECLINED, HUNG_UP, CLIENT_CERTIFICATE, OTHER ->
          Objects.toString(e.getMessage(), e.getClass().getSimpleName());
    };
  }
}
