package dev.slipway.hosts.kubekey;

import dev.slipway.cluster.spec.Registry;
import dev.slipway.core.net.ProxyServer;
import dev.slipway.core.text.Secret;
import dev.slipway.core.yaml.Field;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the HTTP proxies for hosts: those of {@code system.proxy}, or else the operator's own. */
final class ProxyReader {
  private static final Pattern CERTIFICATE =
      Pattern.compile("-----BEGIN CERTIFICATE-----[^-]*-----END CERTIFICATE-----");

  private final Map<String, String> environment;
  private final Secrets secrets;
  private final LocalFiles files;

  ProxyReader(Map<String, String> environment, Secrets secrets, LocalFiles files) {
    this.environment = environment;
    this.secrets = secrets;
    this.files = files;
  }

  /**
   * Reads the block, in which even nothing overrules the environment.
   *
   * @param allLocal whether this machine is the only host
   */
  Registry.Proxy read(Field proxy, boolean allLocal) {
    Registry.Proxy declared =
        new Registry.Proxy(
            url(proxy.get("httpProxy")),
            url(proxy.get("httpsProxy")),
            split(String.join(",", proxy.get("noProxy").texts())),
            certificates(files.pem(proxy.get("caFile"))));
    return proxy.isSet() ? declared : inherited(proxy, allLocal);
  }

  private Secret url(Field field) {
    Secret url = secrets.read(field);
    if (url.isSet() && !Secrets.hasVariable(url)) {
      server(url.reveal(), field, field.path());
    }
    return url;
  }

  private Registry.Proxy inherited(Field proxy, boolean allLocal) {
    Secret http = inherited("HTTP_PROXY", proxy, allLocal);
    Secret https = inherited("HTTPS_PROXY", proxy, allLocal);
    if (!http.isSet() && !https.isSet()) {
      return Registry.Proxy.NONE;
    }
    String bundle = environment.getOrDefault("SSL_CERT_FILE", "");
    return new Registry.Proxy(
        http,
        https,
        split(variable("NO_PROXY")),
        bundle.isEmpty()
            ? ""
            : certificates(files.pem(proxy.named("SSL_CERT_FILE"), Path.of(bundle))));
  }

  private Secret inherited(String name, Field proxy, boolean allLocal) {
    String url = variable(name);
    Optional<ProxyServer> server =
        url.isEmpty() ? Optional.empty() : server(url, proxy.named(name), name);
    if (server.isEmpty()) {
      return Secret.NONE;
    }
    if (!allLocal && ThisMachine.isLoopback(server.get().host())) {
      proxy
          .named(name)
          .info(
              "proxy-not-passed",
              name + " names this machine's loopback, so the hosts go without that proxy.",
              "If they need one, set system.proxy to an address that they reach.");
      return Secret.NONE;
    }
    return new Secret(url);
  }

  private static Optional<ProxyServer> server(String url, Field place, String name) {
    try {
      // containerd can also speak TLS to a proxy, which this program cannot.
      return Optional.of(ProxyServer.parse(url.replaceFirst("^https:", "http:")));
    } catch (IllegalArgumentException e) {
      place.error(
          "proxy-invalid",
          name + " is unusable: " + e.getMessage() + ".",
          "Write it as http://HOST:PORT, and percent-encode any login.");
      return Optional.empty();
    }
  }

  private String variable(String name) {
    String upper = environment.getOrDefault(name, "").strip();
    return upper.isEmpty()
        ? environment.getOrDefault(name.toLowerCase(Locale.ROOT), "").strip()
        : upper;
  }

  private static List<String> split(String list) {
    return Stream.of(list.split("[,\\s]+", -1)).filter(item -> !item.isEmpty()).toList();
  }

  /** A bundle may also hold a private key, which must stay here. */
  private static String certificates(String pem) {
    return CERTIFICATE
        .matcher(pem)
        .results()
        .map(found -> found.group() + "\n")
        .collect(Collectors.joining());
  }
}
