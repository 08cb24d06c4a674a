package dev.slipway.hosting.settings;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.net.ProxyServer;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The variables with which the controllers reach members through a proxy. */
public final class ProxyVariables {
  private static final String PROXY = "HTTPS_PROXY";
  private static final String DIRECT = "NO_PROXY";

  public static final List<String> NAMES = List.of(PROXY, DIRECT);

  private ProxyVariables() {}

  /** Those of a user's shell, with the hub's own Services left direct. */
  public static Map<String, String> from(Map<String, String> environment) {
    String proxy = valueOf(PROXY, environment);
    if (proxy.isEmpty()) {
      throw unfit("is not set", "Set it, or leave --proxy out.");
    }
    try {
      if (ProxyServer.parse(proxy).host().matches("localhost|127\\.[\\d.]+|::1")) {
        throw unfit(
            "names this machine's loopback, which no pod can reach",
            "Set it to an address that the host's pods can reach.");
      }
    } catch (IllegalArgumentException e) {
      throw unfit(
          "is unusable: " + e.getMessage(),
          "Write it as http://HOST:PORT or socks5://HOST:PORT, and percent-encode any login.");
    }
    String direct = valueOf(DIRECT, environment);
    return Map.of(PROXY, proxy, DIRECT, direct.isEmpty() ? ".svc" : direct + ",.svc");
  }

  private static String valueOf(String name, Map<String, String> environment) {
    String value = environment.getOrDefault(name, "").strip();
    return value.isEmpty()
        ? environment.getOrDefault(name.toLowerCase(Locale.ROOT), "").strip()
        : value;
  }

  private static Failure unfit(String how, String fix) {
    return new Failure(Finding.error("proxy-invalid", PROXY, PROXY + " " + how + ".", fix));
  }
}
