package dev.slipway.console.serve;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import dev.slipway.core.text.Secret;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Decides who may call. Loopback alone keeps out neither this machine's other users nor the other
 * pages in the user's browser. The token is no cookie, since a browser sends those to every port.
 */
record Guard(Secret token) {
  /** With any port, since a tunnel may lead here. A name that DNS could point here is not ours. */
  private static final Pattern OWN_HOST =
      Pattern.compile("(?i)(127\\.0\\.0\\.1|localhost|\\[::1])(:\\d{1,5})?");

  static Guard withNewToken() {
    byte[] bytes = new byte[32];
    new SecureRandom().nextBytes(bytes);
    return new Guard(new Secret(Base64.getUrlEncoder().withoutPadding().encodeToString(bytes)));
  }

  /** For every request. */
  void admit(String method, Headers headers) {
    String host = only(headers, "Host");
    if (!OWN_HOST.matcher(host).matches()) {
      throw new Refused(403, "The console answers only as 127.0.0.1 or localhost.");
    }
    if (headers.containsKey("Origin")
        && !only(headers, "Origin").equalsIgnoreCase("http://" + host)) {
      throw new Refused(403, "The console answers only its own page.");
    }
    if (!method.equals("GET")) {
      throw new Refused(405, "The console is read-only.");
    }
  }

  /** For all that tells of the fleet. */
  void requireToken(Headers headers) {
    if (!MessageDigest.isEqual(
        ("Bearer " + token.reveal()).getBytes(UTF_8),
        only(headers, "Authorization").getBytes(UTF_8))) {
      throw new Refused(
          401, "Open the address that `slipway console` has printed, with its token.");
    }
  }

  private static String only(Headers headers, String name) {
    List<String> values = headers.getOrDefault(name, List.of());
    return values.size() == 1 ? values.getFirst() : "";
  }
}
