package dev.slipway.local;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slipway.core.pki.Identity;
import dev.slipway.core.pki.Tls;
import java.io.IOException;
import java.io.InputStream;
import java.net.Proxy;
import java.net.URI;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLSocketFactory;

/** Asks a server on loopback. Both sides show certificates, so no stranger on its port passes. */
final class Probe {
  private static final int TIMEOUT_MILLIS = 3000;

  private final String url;
  private final SSLSocketFactory sockets;

  Probe(String url, String authorityPem, Identity client) {
    this.url = url;
    this.sockets = Tls.context(Tls.trusting(authorityPem), client).getSocketFactory();
  }

  boolean answers(String path) {
    return shows(path, "");
  }

  /** Whether a GET succeeds and its body holds the text. */
  boolean shows(String path, String text) {
    try {
      HttpsURLConnection call =
          (HttpsURLConnection) URI.create(url + path).toURL().openConnection(Proxy.NO_PROXY);
      call.setSSLSocketFactory(sockets);
      call.setRequestProperty("Accept", "*/*");
      call.setConnectTimeout(TIMEOUT_MILLIS);
      call.setReadTimeout(TIMEOUT_MILLIS);
      try (InputStream body = call.getInputStream()) {
        return new String(body.readAllBytes(), UTF_8).contains(text);
      }
    } catch (IOException _) {
      return false;
    }
  }
}
