package dev.slipway.doctor.gather.secrets;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slipway.core.json.Json;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Empties a Secret of all but its keys, its certificates, the names of its registries, and the line
 * break that ends a value of one line.
 */
final class SecretValues {
  private static final Pattern CERTIFICATE =
      Pattern.compile("-----BEGIN CERTIFICATE-----[A-Za-z0-9+/=\\s]++-----END CERTIFICATE-----");

  private SecretValues() {}

  /** The scrubber learns what is taken out. */
  static void empty(ObjectNode secret, Scrubber scrubber) {
    ObjectNode kept = Json.object();
    Map<String, String> values = new LinkedHashMap<>();
    Json.stringMap(secret.path("data")).forEach((key, value) -> values.put(key, decode(value)));
    values.putAll(Json.stringMap(secret.path("stringData")));
    values.forEach(
        (key, value) ->
            kept.put(
                key,
                Base64.getEncoder()
                    .encodeToString(publicPart(key, value, scrubber).getBytes(UTF_8))));
    secret.remove("stringData");
    secret.set("data", kept);
  }

  private static String publicPart(String key, String value, Scrubber scrubber) {
    scrubber.learn(key, CERTIFICATE.matcher(value).replaceAll(""));
    if (key.equals(".dockerconfigjson") || key.equals(".dockercfg")) {
      return registries(value, key.endsWith("json"), scrubber);
    }
    if (value.endsWith("\n") && value.lines().count() == 1) {
      return "\n";
    }
    return CERTIFICATE
        .matcher(value)
        .results()
        .map(MatchResult::group)
        .map(block -> block + "\n")
        .collect(Collectors.joining());
  }

  private static String registries(String config, boolean nested, Scrubber scrubber) {
    try {
      JsonNode logins = nested ? Json.parse(config).path("auths") : Json.parse(config);
      ObjectNode kept = Json.object();
      ObjectNode names = nested ? kept.putObject("auths") : kept;
      logins
          .propertyStream()
          .filter(login -> login.getValue().isObject())
          .forEach(login -> names.putObject(scrubber.scrub(login.getKey())));
      return kept.toString();
    } catch (JacksonException _) {
      return "";
    }
  }

  private static String decode(String value) {
    try {
      return new String(Base64.getMimeDecoder().decode(value), UTF_8);
    } catch (IllegalArgumentException _) {
      return "";
    }
  }
}
