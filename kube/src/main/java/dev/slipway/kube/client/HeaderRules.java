package dev.slipway.kube.client;

import java.util.Map;
import java.util.regex.Pattern;

/** Refuses headers that HTTP cannot carry. OkHttp would too, but it quotes them, secret or not. */
final class HeaderRules {
  private static final Pattern NAME = Pattern.compile("[\\w!#$%&'*+.^`|~-]+");

  private HeaderRules() {}

  static Map<String, String> checked(Map<String, String> headers) {
    headers.forEach(
        (name, value) -> {
          if (!NAME.matcher(name).matches()) {
            throw unsendable("a header's name");
          }
          checked("the header " + name, value);
        });
    return headers;
  }

  static String checked(String what, String value) {
    for (int i = 0; i < value.length(); i++) {
      char each = value.charAt(i);
      if (each != '\t' && (each < ' ' || each > '~')) {
        throw unsendable(what);
      }
    }
    return value;
  }

  private static ApiException unsendable(String what) {
    return new ApiException(0, "", what + " has a character that HTTP cannot carry", null);
  }
}
