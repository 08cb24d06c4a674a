package dev.slipway.core.net;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import okhttp3.HttpUrl;

/** Chooses a proxy by the environment's variables, as kubectl and other Go programs do. */
public final class Proxies {
  private final Map<String, String> environment;

  public Proxies(Map<String, String> environment) {
    this.environment = Map.copyOf(environment);
  }

  /**
   * The proxy for a URL, or none to go direct. It looks up no name.
   *
   * @throws Failure if the variable that applies is unusable, since going direct may be forbidden
   */
  public Optional<ProxyServer> serving(HttpUrl url) {
    String variable = spelling(url.isHttps() ? "HTTPS_PROXY" : "HTTP_PROXY");
    if (value(variable).isEmpty() || NoProxy.covers(value(spelling("NO_PROXY")), url)) {
      return Optional.empty();
    }
    try {
      return Optional.of(ProxyServer.parse(value(variable)));
    } catch (IllegalArgumentException e) {
      throw new Failure(
          Finding.error(
              "proxy-invalid",
              variable,
              variable + " is unusable: " + e.getMessage() + ".",
              "Write it as http://HOST:PORT or socks5://HOST:PORT, and percent-encode any login."));
    }
  }

  private String spelling(String upperCase) {
    return value(upperCase).isEmpty() ? upperCase.toLowerCase(Locale.ROOT) : upperCase;
  }

  private String value(String variable) {
    return environment.getOrDefault(variable, "").strip();
  }
}
