package dev.slipway.doctor.rules.access;

import dev.slipway.core.json.Json;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/**
 * A request as authorization sees it.
 *
 * @param resource with its subresource, such as pods/log; or a path, such as /metrics
 * @param name "" for a whole collection
 * @param namespace "" at the cluster scope
 */
record Attempt(String verb, String group, String resource, String name, String namespace) {
  private static final Pattern QUOTE = Pattern.compile("(?<!\\\\)\\\\++(?:\"|u0022)|&quot;|&#34;");
  private static final Pattern REFUSAL =
      Pattern.compile(
          "(?:\"(?<name>[^\"\\s]{1,253}+)\" is forbidden: )?User \"(?<user>[^\"]{1,400}+)\" cannot (?<verb>\\w++) "
              + "(?:path \"(?<path>/[^\"]{0,200}+)\"|resource \"(?<resource>[\\w./-]++)\" in API group \"(?<group>[\\w.-]*+)\""
              + "(?: in the namespace \"(?<namespace>[\\w-]++)\"| at the cluster scope))");
  private static final Pattern URL =
      Pattern.compile(
          "/(?:api/v1|apis/(?<group>[a-z0-9.-]++)/v\\w++)(?:/namespaces/(?<namespace>[\\w${}()-]++)(?=/))?"
              + "/(?<resource>[a-z]++)(?:/(?<name>[\\w.-]++)(?<sub>/[a-z]++)?)?(?<watch>\\?watch=)?");

  /** Undoes the escapes of JSON and HTML logs. */
  static String plain(String line) {
    return QUOTE.matcher(line).replaceAll("\"");
  }

  /** From the API server's own words, if they are about this user. */
  static Optional<Attempt> refusedIn(String line, String user) {
    Matcher match = REFUSAL.matcher(plain(line));
    if (!match.find() || !match.group("user").equals(user)) {
      return Optional.empty();
    }
    return Optional.of(
        new Attempt(
            match.group("verb"),
            part(match, "group"),
            part(match, "resource") + part(match, "path"),
            part(match, "name"),
            part(match, "namespace")));
  }

  /** Reads of the URLs in the text. A variable in place of a namespace stands for the pod's own. */
  static List<Attempt> readsIn(String text, String home) {
    return URL.matcher(text)
        .results()
        .map(
            match -> {
              String many = match.group("watch") == null ? "list" : "watch";
              String namespace = part(match, "namespace");
              return new Attempt(
                  match.group("name") == null ? many : "get",
                  part(match, "group"),
                  part(match, "resource") + part(match, "sub"),
                  part(match, "name"),
                  namespace.contains("$") ? home : namespace);
            })
        .toList();
  }

  private static String part(java.util.regex.MatchResult match, String group) {
    return Objects.requireNonNullElse(match.group(group), "");
  }

  boolean isPath() {
    return resource.startsWith("/");
  }

  boolean isAllowedBy(JsonNode rule) {
    return matchesVerb(rule) && matchesGroup(rule) && matchesResource(rule) && matchesName(rule);
  }

  boolean matchesVerb(JsonNode rule) {
    return lists(rule, "verbs", verb);
  }

  boolean matchesGroup(JsonNode rule) {
    return isPath() || lists(rule, "apiGroups", group);
  }

  boolean matchesResource(JsonNode rule) {
    if (isPath()) {
      return Json.strings(rule.path("nonResourceURLs")).stream()
          .anyMatch(
              url ->
                  url.endsWith("*")
                      ? resource.startsWith(url.substring(0, url.length() - 1))
                      : url.equals(resource));
    }
    int slash = resource.indexOf('/');
    return lists(rule, "resources", resource)
        || (slash > 0 && lists(rule, "resources", "*" + resource.substring(slash)));
  }

  boolean matchesName(JsonNode rule) {
    List<String> names = Json.strings(rule.path("resourceNames"));
    return names.isEmpty() || names.contains(name);
  }

  private static boolean lists(JsonNode rule, String field, String value) {
    List<String> values = Json.strings(rule.path(field));
    return values.contains(value) || values.contains("*");
  }

  /** Such as "list leases in API group coordination.k8s.io in namespace shop". */
  @Override
  public String toString() {
    return "%s %s%s%s %s"
        .formatted(
            verb,
            resource,
            name.isEmpty() ? "" : " " + name,
            group.isEmpty() ? "" : " in API group " + group,
            namespace.isEmpty() ? "at the cluster scope" : "in namespace " + namespace);
  }
}
