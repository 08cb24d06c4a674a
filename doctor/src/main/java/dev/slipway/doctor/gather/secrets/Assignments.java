package dev.slipway.doctor.gather.secrets;

import dev.slipway.doctor.gather.secrets.Names.Secrecy;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds what is assigned to secret names in text: in shell, flags, YAML, JSON, XML and queries. */
final class Assignments {
  /** Every secret name holds one of these. Most text has none, and is passed over quickly. */
  private static final List<String> STEMS =
      List.of(
          "pass", "pw", "token", "secret", "key", "auth", "cred", "salt", "sig", "cookie", "psk");

  private static final Pattern NAME =
      Pattern.compile(
          "(?<![\\w.-])(?<name>[\\w.-]{3,}+)(?:"
              + "(?<entry>\"?,?\\s{1,40}\"?value\"?:[ \\t]*+)"
              + "|(?<colon>:[ \\t]++(?:[|>][-+]?\\r?\\n[ \\t]*+)?)"
              + "|\\\\?[\"'][ \\t]{0,9}(?:=>|[:=])[ \\t]*+|:[-=]|[ \\t]{0,20}=(?!=)(?:[ \\t](?![\\w.-]{1,40}=))?|>"
              + "|(?<space>[ \\t]++(?!-)))");
  private static final Pattern VALUE =
      Pattern.compile(
          "\\\\\"((?:[^\\\\\\n]|\\\\(?!\"))*+)|\"((?:[^\"\\\\\\n]|\\\\.)*+)|'([^'\\n]*+)"
              + "|((?:[^\\s\"';&,<]|<(?!/)|[;&,](?![\\w.-]{1,40}=|[\\s\"]|$))++)");

  /** As in "cannot read token: no such file". */
  private static final Pattern PROSE =
      Pattern.compile("(?:[A-Za-z][a-z]{0,14}|\\d{3})[:,]? [\\w\"/(]");

  private static final Set<String> DIRECTIVES = Set.of("requirepass", "masterauth");

  private Assignments() {}

  static String replace(String text, UnaryOperator<String> replacement) {
    if (!hasStem(text)) {
      return text;
    }
    StringBuilder result = new StringBuilder();
    Matcher name = NAME.matcher(text);
    Matcher value = VALUE.matcher(text);
    int done = 0;
    int from = 0;
    while (name.find(from)) {
      from = name.end("name");
      Secrecy secrecy = secrecy(name, text);
      if (secrecy != Secrecy.NONE && value.region(name.end(), text.length()).lookingAt()) {
        int group = matchedGroup(value);
        if (Names.hides(secrecy, value.group(group))) {
          result.append(text, done, value.start(group));
          result.append(replacement.apply(value.group(group)));
          done = value.end(group);
          from = done;
        }
      }
    }
    return done == 0 ? text : result.append(text, done, text.length()).toString();
  }

  private static boolean hasStem(String text) {
    String lower = text.toLowerCase(Locale.ROOT);
    for (String stem : STEMS) {
      if (lower.contains(stem)) {
        return true;
      }
    }
    return false;
  }

  private static Secrecy secrecy(Matcher found, String text) {
    String name = found.group("name");
    if (found.start("space") >= 0 && !name.startsWith("-")) {
      return DIRECTIVES.contains(name) ? Secrecy.CERTAIN : Secrecy.NONE;
    }
    if (!hasStem(name)
        || (found.start("colon") >= 0
            && PROSE.matcher(text).region(found.end(), text.length()).lookingAt())) {
      return Secrecy.NONE;
    }
    return name.startsWith("-") || name.equalsIgnoreCase("secret")
        ? Names.secrecyOfField(name)
        : Names.secrecy(name);
  }

  private static int matchedGroup(Matcher value) {
    int group = 1;
    while (value.start(group) < 0) {
      group++;
    }
    return group;
  }
}
