package dev.slipway.doctor.rules.traffic;

import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** How a call went wrong, as far as a log line tells. The more telling kinds come first. */
enum Failure {
  SCHEME(
      "http response to https|https? request to an https? server|plain http request|wrong.version.number"
          + "|not look like a tls handshake|malformed http response|bad tls record|tls error from peer"),
  LOOKUP(
      "no such host|bad address|(?:not|n't|unable to|failed to) (?:be )?resolve|nxdomain|servfail|enotfound|eai_again"
          + "|unknown ?host|name or service not known|name resolution|getaddrinfo|host not found"
          + "|translate host name|server can't find|no servers could be reached|\\blookup \\S+ on "
          + "|(?:dns|lookup)\\b.{0,80}(?:fail|timed? ?out|error)|server misbehaving"),
  REFUSED("connection refused|econnrefused|connection reset|no route to host"),
  TIMEOUT("timed out|time-?out\\b(?![=:] ?\\d)|etimedout|deadline exceeded"),
  /** The other side was reached, and did not like the request. */
  ANSWERED(
      "(?:http/[\\d.]+|status(?: code)?|returned(?: error)?|http)[ :=]{1,3}[45]\\d\\d\\b|x509|forbidden|unauthorized"
          + "|authentication (?:failed|required)|access denied for user|wrongpass|invalid (?:password|credentials)"),
  UNCLEAR(
      "\\bwait(?:ing)? (?:for|on|until)|unreachable|unavailable|not (?:yet )?(?:ready|reachable|available|up\\b|respond|answer)"
          + "|no (?:answer|response|reply)|retrying|(?:cannot|can't|could ?n[o']t|unable to|failed to|error) (?:\\w+ )?"
          + "(?:connect|reach|dial|contact|fetch|join|talk|call)|(?:connect\\w*|request|call|upstream|fetch|get|post)\\b.{0,200}\\b(?:fail|error|lost)"
          + "|(?:error|fatal|fail).{0,200}(?:://|\\.svc\\b)");

  private static final Pattern FLAG = Pattern.compile("\\s*+--?[a-zA-Z]");

  private final Pattern words;

  Failure(String words) {
    this.words = Pattern.compile(words);
  }

  static Optional<Failure> of(String line) {
    // A usage text lists options such as "-w SEC Connect timeout".
    if (FLAG.matcher(line).lookingAt()) {
      return Optional.empty();
    }
    String lower = line.toLowerCase(Locale.ROOT);
    return Stream.of(values()).filter(kind -> kind.words.matcher(lower).find()).findFirst();
  }

  /** Whether the name may not have resolved. */
  boolean allowsBadLookup() {
    return this == LOOKUP || this == TIMEOUT || this == UNCLEAR;
  }

  /** Whether packets may have been sent and not arrived. */
  boolean allowsBadRoute() {
    return this == REFUSED || this == TIMEOUT || this == UNCLEAR;
  }
}
