package dev.slipway.image;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.net.Authorities;
import dev.slipway.core.net.Proxies;
import dev.slipway.core.net.ProxyServer;
import dev.slipway.core.pki.Tls;
import java.io.IOException;
import java.net.Authenticator;
import java.net.InetSocketAddress;
import java.net.PasswordAuthentication;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.SocketAddress;
import java.net.URI;
import java.security.NoSuchAlgorithmException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import javax.net.ssl.SSLContext;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/**
 * Jib takes its proxy and its CAs from the JVM's defaults alone. This sets those from the
 * environment, and puts them back when it is closed.
 */
final class JvmNetwork implements AutoCloseable {
  private static final String LOGIN_OVER_HTTP = "sendCredentialsOverHttp";

  private final ProxySelector formerSelector = ProxySelector.getDefault();
  private final @Nullable Authenticator formerAuthenticator = Authenticator.getDefault();
  private final SSLContext formerTls;
  private final Proxies proxies;

  JvmNetwork(Map<String, String> environment, boolean insecure) {
    try {
      formerTls = SSLContext.getDefault();
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every Java runtime has TLS", e);
    }
    proxies = new Proxies(environment);
    SSLContext.setDefault(Tls.context(Authorities.trusted(environment), null));
    Selector selector = new Selector();
    ProxySelector.setDefault(selector);
    Authenticator.setDefault(new ProxyLogin(selector.used));
    System.setProperty(LOGIN_OVER_HTTP, String.valueOf(insecure));
  }

  @Override
  public void close() {
    System.clearProperty(LOGIN_OVER_HTTP);
    Authenticator.setDefault(formerAuthenticator);
    ProxySelector.setDefault(formerSelector);
    SSLContext.setDefault(formerTls);
  }

  private final class Selector extends ProxySelector {
    private final Set<ProxyServer> used = ConcurrentHashMap.newKeySet();

    @Override
    public List<Proxy> select(URI uri) {
      Optional<ProxyServer> server =
          Optional.ofNullable(HttpUrl.get(uri)).flatMap(proxies::serving);
      if (server.isEmpty()) {
        return List.of(Proxy.NO_PROXY);
      }
      if (server.get().socks()) {
        throw new Failure(Refusals.socks(uri.getHost()));
      }
      used.add(server.get());
      return List.of(
          new Proxy(
              Proxy.Type.HTTP,
              InetSocketAddress.createUnresolved(server.get().host(), server.get().port())));
    }

    @Override
    public void connectFailed(URI uri, SocketAddress address, IOException e) {
      // The caller gets the same exception, and reports it.
    }
  }

  /** Gives a proxy's login to that proxy alone. */
  private static final class ProxyLogin extends Authenticator {
    private final Set<ProxyServer> servers;

    ProxyLogin(Set<ProxyServer> servers) {
      this.servers = servers;
    }

    @Override
    protected @Nullable PasswordAuthentication getPasswordAuthentication() {
      return servers.stream()
          .filter(it -> it.host().equals(getRequestingHost()) && it.port() == getRequestingPort())
          .filter(it -> !it.user().isEmpty())
          .findAny()
          .map(it -> new PasswordAuthentication(it.user(), it.password().toCharArray()))
          .orElse(null);
    }
  }
}
