package dev.slipway.doctor.rules.traffic;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What may be a network address in free text. Any word could be a short name, so most of these mean
 * something only if a Service answers to them.
 *
 * @param scheme "" if none is given
 * @param port 0 if none is given
 */
record Address(String scheme, String host, int port) {
  private static final int HIGHEST_PORT = 65_535;
  private static final Pattern ADDRESS =
      Pattern.compile(
          "(?<![\\w.$/{-])(?:(?<scheme>[a-z][a-z0-9+]{0,20}+)://(?:[^\\s/@]{0,200}+@)?)?"
              + "(?<host>[a-z0-9][a-z0-9._-]{0,252}+|\\[[0-9a-f:]{2,39}+\\])"
              + "(?:(?::|\"?,? port | )(?<port>\\d{2,5}+)(?![\\w-]|\\.\\d))?");
  private static final Pattern IPV4 = Pattern.compile("\\d{1,3}(?:\\.\\d{1,3}){3}");
  private static final Pattern NETCAT = Pattern.compile("\\bnc |port |connect");

  static List<Address> in(String text) {
    String lower = text.toLowerCase(Locale.ROOT);
    boolean portsFollowSpaces = NETCAT.matcher(lower).find();
    List<Address> found = new ArrayList<>();
    Matcher match = ADDRESS.matcher(lower);
    while (match.find()) {
      String digits = match.group("port");
      int port =
          digits != null && (portsFollowSpaces || lower.charAt(match.start("port") - 1) == ':')
              ? Integer.parseInt(digits)
              : 0;
      found.add(
          new Address(
              Objects.requireNonNullElse(match.group("scheme"), ""),
              bare(match.group("host")),
              port > HIGHEST_PORT ? 0 : port));
    }
    return found;
  }

  /** Without brackets, and without the dots that end a sentence. */
  private static String bare(String host) {
    if (host.startsWith("[")) {
      return host.substring(1, host.length() - 1);
    }
    int end = host.length();
    while (host.charAt(end - 1) == '.') {
      end--;
    }
    return host.substring(0, end);
  }

  boolean isIp() {
    return host.contains(":")
        || (!host.isEmpty() && Character.isDigit(host.charAt(0)) && IPV4.matcher(host).matches());
  }

  boolean isLoopback() {
    return host.equals("localhost") || host.equals("::1") || (isIp() && host.startsWith("127."));
  }

  /** Whether it cannot be an ordinary word. */
  boolean isExplicit() {
    return !scheme.isEmpty() || isIp() || labels().indexOf("svc") > 0;
  }

  List<String> labels() {
    return List.of(host.split("\\.", -1));
  }

  /** The port that a client dials; 0 if that is not known. */
  int dialled() {
    if (port != 0) {
      return port;
    }
    return switch (scheme) {
      case "http", "ws" -> 80;
      case "https", "wss" -> 443;
      case "postgres", "postgresql" -> 5432;
      case "mysql" -> 3306;
      case "redis" -> 6379;
      case "amqp" -> 5672;
      case "mongodb" -> 27_017;
      default -> 0;
    };
  }

  Address withPort(int other) {
    return new Address(scheme, host, other);
  }

  @Override
  public String toString() {
    return (scheme.isEmpty() ? "" : scheme + "://") + host + (port == 0 ? "" : ":" + port);
  }
}
