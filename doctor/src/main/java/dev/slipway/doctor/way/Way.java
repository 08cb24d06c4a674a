package dev.slipway.doctor.way;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.json.Json;
import dev.slipway.core.net.Proxies;
import dev.slipway.core.net.ProxyServer;
import dev.slipway.doctor.graph.Cause;
import dev.slipway.doctor.graph.Rule;
import dev.slipway.kube.client.ApiException;
import dev.slipway.kube.client.Call;
import dev.slipway.kube.client.Credentials;
import dev.slipway.kube.client.Endpoint;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.client.Network;
import dev.slipway.kube.client.Obstacle;
import dev.slipway.kube.client.Reply;
import java.io.IOException;
import java.net.InetAddress;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/**
 * Walks to an API server with the very client that other calls use. It goes first without
 * credentials, so that a server that fails verification never sees them.
 *
 * @param patience how long the server may stay silent
 */
public record Way(Network network, Duration patience, InstantSource clock) {
  /** The name of the exhibit that holds the walk to the diagnosed cluster. */
  public static final String EXHIBIT = "way";

  /** Reports what that exhibit shows. */
  public static final Rule RULE =
      (cluster, notes) ->
          cluster.exhibit(EXHIBIT, Walk.class).stream()
              .flatMap(walk -> walk.causes(Settings.KUBECONFIG).stream())
              // Once the cluster could be read, the rules for its control plane know more.
              .filter(
                  cause ->
                      !cause.finding().code().equals(Reception.NOT_READY)
                          || !cluster.evidence().exhibits().containsKey("readyz"))
              .forEach(notes::cause);

  public static final Way REAL = of(System.getenv());

  private static final Pattern FAILED_CHECK = Pattern.compile("\\[-](\\S+) failed");
  private static final Credentials NOBODY = Credentials.token("");
  private static final int LONGEST_BODY = 1 << 16;

  public static Way of(Map<String, String> environment) {
    return new Way(Network.of(environment), Duration.ofSeconds(5), InstantSource.system());
  }

  /** Why calls to the server fail; empty if nothing is in their way now. */
  public Optional<Finding> explain(Endpoint endpoint) {
    return walk(endpoint).blockage().map(Cause::finding);
  }

  /** Changes nothing, and does not throw for anything that the server or the settings do. */
  public Walk walk(Endpoint endpoint) {
    String taken = clock.instant().toString();
    // An address may hold a login.
    String url = endpoint.url().replaceFirst("//[^/]*@", "//");
    try {
      return walk(taken, url, endpoint);
    } catch (IllegalArgumentException | Failure unusable) {
      return new Walk(
          taken,
          new Walk.Route(url, "", 0, "", List.of()),
          new Walk.Trust("", false, List.of(), List.of(), null),
          new Walk.Halt(
              Obstacle.OTHER, String.valueOf(unusable.getMessage()).replace(endpoint.url(), url)),
          null,
          null);
    }
  }

  private Walk walk(String taken, String url, Endpoint endpoint) {
    Set<String> addresses = new LinkedHashSet<>();
    Network.Names noting =
        name -> {
          List<InetAddress> found = network.names().resolve(name);
          found.forEach(address -> addresses.add(address.getHostAddress()));
          return found;
        };
    try (KubeClient stranger =
        new KubeClient(endpoint.as(NOBODY), new Network(network.environment(), noting))) {
      HttpUrl target = HttpUrl.get(endpoint.url());
      String proxy = proxy(endpoint, target);
      Walk.Halt halt = knock(stranger);
      Walk.Trust trust = Signatures.trust(endpoint, target.host(), stranger.shown());
      Walk.Route route =
          new Walk.Route(url, target.host(), target.port(), proxy, List.copyOf(addresses));
      Walk outside = new Walk(taken, route, trust, halt, null, null);
      return halt == null || wantsCertificate(halt, trust) ? enter(outside, endpoint) : outside;
    }
  }

  private String proxy(Endpoint endpoint, HttpUrl target) {
    return endpoint.proxyUrl().isEmpty()
        ? new Proxies(network.environment()).serving(target).map(ProxyServer::toString).orElse("")
        : ProxyServer.parse(endpoint.proxyUrl()).toString();
  }

  private Walk.@Nullable Halt knock(KubeClient stranger) {
    try {
      stranger.send(Call.get("/version").within(patience)).close();
      return null;
    } catch (ApiException e) {
      return halt(e);
    }
  }

  private static boolean wantsCertificate(Walk.Halt halt, Walk.Trust trust) {
    return halt.obstacle() == Obstacle.CLIENT_CERTIFICATE
        && (!trust.checked()
            || trust.shown().stream().limit(1).anyMatch(own -> own.covers(trust.name())));
  }

  private Walk enter(Walk outside, Endpoint endpoint) {
    Logins.Attempt attempt = Logins.of(endpoint);
    Walk.Halt halt = null;
    Walk.Answer answer = null;
    if (attempt.login().fault() == null) {
      try (KubeClient user = new KubeClient(endpoint.as(attempt.proof()), network)) {
        answer = ask(user);
      } catch (ApiException e) {
        halt = halt(e);
      }
    }
    return new Walk(
        outside.taken(), outside.route(), outside.trust(), halt, attempt.login(), answer);
  }

  private static Walk.Halt halt(ApiException e) {
    Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
    return new Walk.Halt(
        e.obstacle(),
        Objects.toString(cause.getMessage(), cause.toString()).lines().findFirst().orElse(""));
  }

  private Walk.Answer ask(KubeClient user) {
    try (Reply reply = user.send(Call.get("/api").within(patience))) {
      JsonNode body = body(reply);
      boolean kubernetes =
          Set.of("APIVersions", "Status").contains(Json.text(body.path("kind")))
              || body.path("versions").isArray();
      return new Walk.Answer(
          reply.status(),
          kubernetes,
          kubernetes ? Json.text(body.path("message")) : String.join(", ", reply.headers("Server")),
          time(reply),
          kubernetes ? failedChecks(user) : List.of());
    }
  }

  private List<String> failedChecks(KubeClient user) {
    try {
      user.bytes(Call.get("/readyz").within(patience));
      return List.of();
    } catch (ApiException e) {
      return failedChecks(e);
    }
  }

  /** The checks that a refusal of {@code /readyz} or {@code /healthz} names. */
  public static List<String> failedChecks(ApiException refusal) {
    return FAILED_CHECK
        .matcher(refusal.getMessage())
        .results()
        .map(check -> check.group(1))
        .toList();
  }

  private static JsonNode body(Reply reply) {
    try {
      return Json.parse(reply.body().readNBytes(LONGEST_BODY));
    } catch (IOException | JacksonException _) {
      return Json.object();
    }
  }

  private static String time(Reply reply) {
    try {
      return Instant.from(
              DateTimeFormatter.RFC_1123_DATE_TIME.parse(String.join("", reply.headers("Date"))))
          .toString();
    } catch (DateTimeParseException _) {
      return "";
    }
  }
}
