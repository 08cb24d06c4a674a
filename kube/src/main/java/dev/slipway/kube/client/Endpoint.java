package dev.slipway.kube.client;

import java.util.Map;

/**
 * How to reach an API server. Strings are "" where unset.
 *
 * @param authorityPem the CAs to trust; "" for the machine's own
 * @param serverName the name to expect in its certificate, where that is not the URL's host
 * @param proxyUrl an http or socks5 proxy; "" leaves the choice to the environment
 * @param proxyHeaders sent to an http proxy with CONNECT
 */
public record Endpoint(
    String url,
    String authorityPem,
    Credentials credentials,
    boolean insecure,
    String serverName,
    String proxyUrl,
    Map<String, String> proxyHeaders) {

  public static Endpoint of(String url, String authorityPem, Credentials credentials) {
    return new Endpoint(url, authorityPem, credentials, false, "", "", Map.of());
  }

  /** The same server, as someone else. */
  public Endpoint as(Credentials other) {
    return new Endpoint(url, authorityPem, other, insecure, serverName, proxyUrl, proxyHeaders);
  }

  /** The URL alone, since proxy settings may hold passwords. */
  @Override
  public String toString() {
    return url;
  }
}
