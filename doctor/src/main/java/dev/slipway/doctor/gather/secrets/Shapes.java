package dev.slipway.doctor.gather.secrets;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Base64;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the secrets that can be told by their form, whatever they are called. */
final class Shapes {
  /**
   * One form.
   *
   * @param sign a text without it is not searched
   * @param pattern its first group is the secret
   */
  private record Shape(String sign, Pattern pattern) {
    Shape(String sign, String pattern) {
      this(sign, Pattern.compile(pattern));
    }
  }

  private static final String PRIVATE_KEY = "PRIVATE KEY";
  private static final String TOKEN = "([\\w.~+/=-]{8,}+)";

  /** "-----BEGIN" in base64. */
  private static final String ENCODED_PEM = "LS0tLS1CRUdJTi";

  private static final List<Shape> SHAPES =
      List.of(
          new Shape(
              PRIVATE_KEY,
              "(?s)-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,6}-----(.*?)(?=-----END |\\z)"),
          // The end of a log may begin in the middle of a key.
          new Shape(PRIVATE_KEY, "(?m)(?<![\\w+/])([A-Za-z0-9+/]{64,76}+)$"),
          new Shape("://", "://[^\\s/:@\"']{0,128}+:(?!\\d{1,5}[/,])([^\\s\"'/]{1,256})@"),
          new Shape("://", "://[^\\s/:@\"'\\[]{0,128}+:(?!\\d{1,5}[/,])([^\\s\"'@]{1,256}+)@"),
          new Shape("://", "://([\\w-]{20,256}+)@"),
          new Shape("@tcp(", "(?<![\\w.-])[\\w.-]{1,64}+:([^\\s\"']{1,256})@tcp\\("),
          new Shape("earer ", "[Bb]earer (?![a-z]{1,15}\\b)" + TOKEN),
          new Shape("Basic ", "Basic (?![A-Z]?[a-z]{1,15}\\b)" + TOKEN),
          new Shape("uthorization", "uthorization\"?: \"?(?i:token|apikey|bearer) " + TOKEN),
          new Shape("eyJ", "(?<![\\w-])(eyJ[\\w-]{8,}+\\.[\\w-]{4,}+\\.[\\w-]*+)"),
          new Shape("curl", " (?:-u|--user)[ =][\"']?[^\\s:]{1,64}+:([^\\s\"']++)"),
          new Shape("mysql", " -p[\"']?([^\\s\"']++)"),
          new Shape("redis-cli", " -a [\"']?([^\\s\"']++)"),
          new Shape("hooks.slack.com", "hooks\\.slack\\.com/services/([\\w/]++)"),
          new Shape("AKIA", "\\b(AKIA[A-Z0-9]{16})\\b"),
          new Shape("_", "\\b((?:gh[pousr]|github_pat|[sr]k_live)_\\w{16,}+)"),
          new Shape("xox", "\\b(xox[abprs]-[\\w-]{10,}+)"),
          new Shape("glpat-", "\\b(glpat-[\\w-]{16,}+)"));
  private static final Shape ENCODED =
      new Shape(ENCODED_PEM, "(" + ENCODED_PEM + "[A-Za-z0-9+/]*+={0,2})");

  private Shapes() {}

  static String replace(String text, UnaryOperator<String> replacement) {
    String result =
        replace(ENCODED, text, pem -> holdsPrivateKey(pem) ? replacement.apply(pem) : pem);
    for (Shape shape : SHAPES) {
      result = replace(shape, result, it -> Names.harmless(it) ? it : replacement.apply(it));
    }
    return result;
  }

  private static String replace(Shape shape, String text, UnaryOperator<String> replacement) {
    if (!text.contains(shape.sign())) {
      return text;
    }
    StringBuilder result = new StringBuilder();
    Matcher found = shape.pattern().matcher(text);
    int done = 0;
    while (found.find()) {
      result.append(text, done, found.start(1)).append(replacement.apply(found.group(1)));
      done = found.end(1);
    }
    return result.append(text, done, text.length()).toString();
  }

  private static boolean holdsPrivateKey(String encoded) {
    String digits = encoded.replace("=", "");
    byte[] pem = Base64.getDecoder().decode(digits.substring(0, digits.length() / 4 * 4));
    return new String(pem, UTF_8).contains(PRIVATE_KEY);
  }
}
