package dev.slipway.hosts.preflight;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slipway.cluster.blueprint.Addresses;
import dev.slipway.cluster.spec.ClusterSpec;
import dev.slipway.cluster.spec.Registry;
import dev.slipway.core.net.Proxies;
import dev.slipway.core.net.ProxyServer;
import dev.slipway.ssh.Shell;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import okhttp3.HttpUrl;

/** HTTP requests from one host, through the proxy and with the trust that containerd will have. */
final class Curl {
  private static final Script SCRIPT = Script.named("fetch.sh");
  private static final Pattern HEAD =
      Pattern.compile("HTTP/[\\d.]+ (\\d{3})(.*?)\\r?\\n\\r?\\n", Pattern.DOTALL);
  private static final Pattern CHALLENGE = Pattern.compile("(?im)^www-authenticate:\\s*(.*)$");

  /**
   * How a request ended.
   *
   * @param arch of the host that asked
   * @param exit curl's status; if it is not 0, there is only the error
   * @param challenge the WWW-Authenticate header
   */
  record Reply(String arch, int exit, String error, int status, String challenge, String body) {}

  private final Shell shell;
  private final Registry.Proxy proxy;
  private final Proxies proxies;
  private final Map<String, String> addresses;

  Curl(ClusterSpec spec, Shell shell) {
    this.shell = shell;
    this.proxy = spec.registry().proxy();
    // Decided here, since most versions of curl know no ranges among the exceptions.
    this.proxies =
        new Proxies(
            Map.of(
                "HTTP_PROXY", proxy.http().reveal(),
                "HTTPS_PROXY", proxy.https().reveal(),
                "NO_PROXY", String.join(",", new Addresses(spec).noProxy())));
    this.addresses = HostsFile.addressesByName(spec);
  }

  /** The authorization is a header's value, or "". */
  Reply get(RegistryServer server, HttpUrl url, String accept, String authorization)
      throws InterruptedException {
    List<String> config = new ArrayList<>();
    config.add(option("url", url.toString()));
    config.add(option("header", "Accept: " + accept));
    if (!authorization.isEmpty()) {
      config.add(option("header", "Authorization: " + authorization));
    }
    if (server.skipsVerify()) {
      config.add("insecure");
    }
    String address = addresses.get(url.host());
    if (address != null) {
      config.add(option("resolve", url.host() + ":" + url.port() + ":" + address));
    }
    proxies.serving(url).ifPresent(through -> config.addAll(options(through)));
    Registry.Auth auth = server.auth();
    return reply(
        SCRIPT.run(
            shell,
            List.of(
                String.join("\n", config),
                (auth.authorityPem() + "\n" + proxy.authorityPem()).strip(),
                (auth.certificatePem() + "\n" + auth.keyPem().reveal()).strip()),
            Duration.ofSeconds(60)));
  }

  /** The login goes apart from the URL, which curl may quote in an error. */
  private static List<String> options(ProxyServer through) {
    String url = option("proxy", (through.socks() ? "socks5h://" : "http://") + through);
    return through.user().isEmpty()
        ? List.of(url)
        : List.of(
            url, option("proxy-user", encoded(through.user()) + ":" + encoded(through.password())));
  }

  private static String encoded(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }

  private static String option(String name, String value) {
    return name
        + " = \""
        + value.replaceAll("\\p{Cntrl}", "").replaceAll("[\\\\\"]", "\\\\$0")
        + '"';
  }

  /** A proxy's answer and each redirect add a block of headers; the last one counts. */
  private static Reply reply(Shell.Result result) {
    String out = result.out();
    int position = out.indexOf('\n') + 1;
    String arch = HostFacts.archOf(out.substring(0, position).strip());
    int status = 0;
    String challenge = "";
    Matcher head = HEAD.matcher(out);
    while (head.region(position, out.length()).lookingAt()) {
      status = Integer.parseInt(head.group(1));
      Matcher header = CHALLENGE.matcher(head.group(2));
      challenge = header.find() ? header.group(1) : "";
      position = head.end();
    }
    String error = result.err().lines().findFirst().orElse("");
    return new Reply(arch, result.exit(), error, status, challenge, out.substring(position));
  }
}
