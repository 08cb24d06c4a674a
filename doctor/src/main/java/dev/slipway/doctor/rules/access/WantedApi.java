package dev.slipway.doctor.rules.access;

import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * An API that a log line asks for. Each part is "" where the line does not give it.
 *
 * @param noun a kind or a plural
 */
record WantedApi(String group, String version, String noun) {
  private static final String VERSION = "v\\d++(?:(?:alpha|beta)\\d++)?";
  private static final Pattern GROUP_VERSION =
      Pattern.compile("(?:(?<=/apis/)|(?<![\\w./@-]))([a-z][a-z0-9.-]*+)/(" + VERSION + ")\\b");
  private static final Pattern GO_TYPE = Pattern.compile("\\*(" + VERSION + ")\\.([A-Z]\\w*+)");
  private static final Pattern QUALIFIED =
      Pattern.compile(
          "(?:\\((?:get|list|post|put|patch|delete) |\"kind\": ?\"|kind=\"|CRD \"?)(\\w++)\\.([a-z][a-z0-9.-]*+)");
  private static final Pattern NOUN =
      Pattern.compile(
          "(?:for kind|resource type) \"(\\w++)\"|(?:Kind|Resource)=(\\w++)|/"
              + VERSION
              + "/(?:namespaces/[^/\\s]++/)?([a-z]++)|(?:list|watch|get|create) ([a-z]++) in ");
  private static final Pattern GROUP = Pattern.compile("in group \"([a-z0-9.-]++)\"");
  private static final Set<String> DOTLESS =
      Set.of("apps", "autoscaling", "batch", "extensions", "policy");

  static Optional<WantedApi> in(String line) {
    String text = Attempt.plain(line);
    Optional<java.util.regex.MatchResult> type = GO_TYPE.matcher(text).results().findFirst();
    Optional<java.util.regex.MatchResult> qualified = QUALIFIED.matcher(text).results().findFirst();
    Optional<java.util.regex.MatchResult> groupVersion =
        GROUP_VERSION
            .matcher(text)
            .results()
            .filter(it -> it.group(1).contains(".") || DOTLESS.contains(it.group(1)))
            .findFirst();
    WantedApi wanted =
        new WantedApi(
            groupVersion
                .or(() -> GROUP.matcher(text).results().findFirst())
                .map(it -> it.group(1))
                .or(() -> qualified.map(it -> it.group(2)))
                .orElse(""),
            groupVersion.map(it -> it.group(2)).or(() -> type.map(it -> it.group(1))).orElse(""),
            NOUN.matcher(text)
                .results()
                .flatMap(
                    it ->
                        IntStream.rangeClosed(1, it.groupCount())
                            .mapToObj(it::group)
                            .filter(Objects::nonNull))
                .findFirst()
                .or(() -> type.map(it -> it.group(2)))
                .or(() -> qualified.map(it -> it.group(1)))
                .orElse(""));
    return wanted.group.isEmpty() && wanted.noun.isEmpty() ? Optional.empty() : Optional.of(wanted);
  }

  boolean isIn(String apiVersion) {
    return (group.isEmpty() || apiVersion.startsWith(group + "/"))
        && (version.isEmpty() || ("/" + apiVersion).endsWith("/" + version));
  }

  boolean isCalled(String kind) {
    return noun.isEmpty()
        || Stream.of(kind, kind + "s", kind + "es", kind.replaceFirst("y$", "ies"))
            .anyMatch(noun::equalsIgnoreCase);
  }

  WantedApi inAnyVersion() {
    return new WantedApi(group, "", noun);
  }

  @Override
  public String toString() {
    String api =
        Stream.of(group, version).filter(it -> !it.isEmpty()).collect(Collectors.joining("/"));
    return noun
        + (noun.isEmpty() || api.isEmpty() ? "" : " in ")
        + (api.isEmpty() ? "" : "the API " + api);
  }
}
