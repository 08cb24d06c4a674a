package dev.slipway.hosts.preflight;

import dev.slipway.cluster.spec.Registry;
import dev.slipway.core.json.Json;
import dev.slipway.kube.object.ImageName;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/**
 * What one host learned when it asked for one image.
 *
 * @param arch the host's own
 * @param platforms the Linux architectures that the image's index lists; empty if it is no index
 * @param evidence what each server said
 */
record Lookup(
    Outcome outcome, String arch, Optional<Set<String>> platforms, List<String> evidence) {
  private static final String MANIFESTS =
      String.join(
          ", ",
          "application/vnd.oci.image.index.v1+json",
          "application/vnd.oci.image.manifest.v1+json",
          "application/vnd.docker.distribution.manifest.list.v2+json",
          "application/vnd.docker.distribution.manifest.v2+json");
  private static final Pattern PARAMETER = Pattern.compile("(\\w+)=(?:\"([^\"]*)\"|([^,\\s]*))");

  /** Of several servers' outcomes, the earliest here says most. */
  enum Outcome {
    FOUND,
    THROTTLED,
    REFUSED,
    MISSING,
    UNTRUSTED,
    UNREACHABLE,
    /** The host has no curl. */
    NOT_ASKED
  }

  /** Tries each server in turn, as containerd does. */
  static Lookup of(Curl curl, Registry settings, ImageName image) throws InterruptedException {
    List<String> evidence = new ArrayList<>();
    Outcome best = Outcome.NOT_ASKED;
    String arch = "";
    for (RegistryServer server : RegistryServer.of(settings, image.registry())) {
      Curl.Reply reply = ask(curl, server, image);
      Outcome outcome = outcomeOf(reply);
      arch = reply.arch();
      if (outcome == Outcome.FOUND) {
        return new Lookup(outcome, arch, platforms(json(reply.body())), List.of());
      }
      best = Collections.min(List.of(best, outcome));
      evidence.add(server + ": " + said(reply));
    }
    return new Lookup(best, arch, Optional.empty(), List.copyOf(evidence));
  }

  /** Credentials are sent only when the server asks for them. */
  private static Curl.Reply ask(Curl curl, RegistryServer server, ImageName image)
      throws InterruptedException {
    HttpUrl url = server.manifest(image);
    Curl.Reply first = curl.get(server, url, MANIFESTS, "");
    if (first.status() != 401) {
      return first;
    }
    HttpUrl tokenUrl = tokenUrl(first.challenge(), image);
    if (tokenUrl == null) {
      return server.basicLogin().isEmpty()
          ? first
          : curl.get(server, url, MANIFESTS, server.basicLogin());
    }
    Curl.Reply grant = curl.get(server, tokenUrl, "application/json", server.basicLogin());
    JsonNode body = json(grant.body());
    String token = Json.text(body.has("token") ? body.path("token") : body.path("access_token"));
    if (!token.isEmpty()) {
      return curl.get(server, url, MANIFESTS, "Bearer " + token);
    }
    // Only trouble on the way to the token service is news: its 404 says nothing of the image.
    return grant.exit() != 0 || grant.status() >= 429 ? grant : first;
  }

  private static @Nullable HttpUrl tokenUrl(String challenge, ImageName image) {
    Map<String, String> parameters = new HashMap<>();
    PARAMETER
        .matcher(challenge)
        .results()
        .forEach(one -> parameters.put(one.group(1), one.group(one.group(2) == null ? 3 : 2)));
    HttpUrl realm = HttpUrl.parse(parameters.getOrDefault("realm", ""));
    if (realm == null || !challenge.toLowerCase(Locale.ROOT).startsWith("bearer")) {
      return null;
    }
    String scope = parameters.getOrDefault("scope", "repository:" + image.repository() + ":pull");
    HttpUrl.Builder url = realm.newBuilder().addQueryParameter("scope", scope);
    String service = parameters.get("service");
    if (service != null) {
      url.addQueryParameter("service", service);
    }
    return url.build();
  }

  private static Outcome outcomeOf(Curl.Reply reply) {
    return switch (reply.exit()) {
      case 0 ->
          switch (reply.status()) {
            case 200 ->
                json(reply.body()).has("schemaVersion") ? Outcome.FOUND : Outcome.UNREACHABLE;
            case 401, 403 -> Outcome.REFUSED;
            case 404 -> Outcome.MISSING;
            case 429 -> Outcome.THROTTLED;
            default -> Outcome.UNREACHABLE;
          };
      case 51, 60 -> Outcome.UNTRUSTED;
      case 127 -> Outcome.NOT_ASKED;
      default -> Outcome.UNREACHABLE;
    };
  }

  private static String said(Curl.Reply reply) {
    if (reply.exit() != 0) {
      return reply.error();
    }
    return "HTTP " + reply.status() + (reply.status() == 200 ? ", but no image manifest" : "");
  }

  /** An entry without a platform runs anywhere, so such an index rules nothing out. */
  private static Optional<Set<String>> platforms(JsonNode manifest) {
    List<JsonNode> platforms =
        Json.items(manifest.path("manifests")).map(entry -> entry.path("platform")).toList();
    return platforms.isEmpty() || platforms.stream().anyMatch(JsonNode::isMissingNode)
        ? Optional.empty()
        : Optional.of(
            platforms.stream()
                .filter(platform -> Json.text(platform.path("os")).equals("linux"))
                .map(platform -> Json.text(platform.path("architecture")))
                .collect(Collectors.toCollection(TreeSet::new)));
  }

  private static JsonNode json(String text) {
    try {
      return Json.parse(text);
    } catch (JacksonException _) {
      return Json.object();
    }
  }
}
