package dev.slipway.fleet.admit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slipway.core.finding.Finding;
import dev.slipway.core.json.Json;
import dev.slipway.fleet.install.Grant;
import dev.slipway.fleet.join.Names;
import dev.slipway.fleet.member.Agents;
import dev.slipway.kube.client.ApiException;
import dev.slipway.kube.client.Credentials;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.client.Query;
import dev.slipway.kube.control.Poll;
import dev.slipway.kube.object.Condition;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** The hub's tokens for pull members. A token can ask for a certificate, and do nothing else. */
public record JoinTokens(KubeClient hub) {
  static final String GROUP = "system:bootstrappers:slipway";

  /** With a cluster's name, the group of a token that is for that name alone. */
  static final String FOR_CLUSTER = GROUP + ":cluster:";

  private static final Duration PATIENCE = Duration.ofSeconds(10);
  private static final String NAMESPACE = "kube-system";
  private static final String TYPE = "bootstrap.kubernetes.io/token";
  private static final String GROUPS = "auth-extra-groups";

  /**
   * A token without its secret. Strings are "" where unset.
   *
   * @param cluster the only name that it registers
   */
  public record Entry(String id, String expires, String cluster, String description) {}

  /**
   * Makes a token.
   *
   * @param lifetime zero for one that never expires
   * @param cluster "" for any name that is free. With a name it registers that one alone, and may
   *     replace its key
   */
  public JoinToken create(Duration lifetime, String cluster, String description) {
    if (!cluster.isEmpty()) {
      Names.check(cluster);
    }
    openDoor();
    JoinToken token = JoinToken.draw();
    ObjectNode secret = Resource.SECRETS.blank(keyOf(token.id())).put("type", TYPE);
    ObjectNode data =
        secret
            .putObject("stringData")
            .put("token-id", token.id())
            .put("token-secret", token.secret())
            .put("usage-bootstrap-authentication", "true")
            .put(GROUPS, cluster.isEmpty() ? GROUP : GROUP + "," + FOR_CLUSTER + cluster)
            .put("description", description);
    if (!lifetime.isZero()) {
      data.put("expiration", Condition.timestamp(Instant.now().plus(lifetime)));
    }
    hub.create(Resource.SECRETS, secret);
    return token;
  }

  /** Waits until the hub takes the token and shows newcomers its CA, and warns if it does not. */
  public Optional<Finding> prove(JoinToken token) {
    try (KubeClient holder = new KubeClient(hub.endpoint().as(Credentials.token(token.reveal())));
        KubeClient stranger = new KubeClient(hub.endpoint().as(Credentials.token("")))) {
      boolean works =
          Poll.holds(
              PATIENCE,
              () -> {
                try {
                  holder.get(Agents.SIGNING_REQUESTS, Key.of("none"));
                  return ClusterInfo.read(stranger).isPresent();
                } catch (ApiException _) {
                  return false;
                }
              });
      return works
          ? Optional.empty()
          : Optional.of(
              Finding.warning(
                  "hub-refuses-tokens",
                  hub.endpoint().url(),
                  "The hub's API server does not take the new token, or does not show its CA to a newcomer.",
                  "It needs --enable-bootstrap-token-auth and --anonymous-auth. `slipway up` or `slipway fleet init` sets both."));
    }
  }

  /** By id. Bootstrap tokens that are not for members are left out. */
  public List<Entry> list() {
    return hub.list(Resource.SECRETS, Query.in(NAMESPACE).where("type=" + TYPE)).stream()
        .flatMap(secret -> entryOf(secret).stream())
        .toList();
  }

  /** Whether there was such a token. Members that have registered with it stay. */
  public boolean delete(String id) {
    Optional<KubeObject> secret =
        hub.get(Resource.SECRETS, keyOf(id)).filter(it -> entryOf(it).isPresent());
    secret.ifPresent(it -> hub.delete(Resource.SECRETS, it));
    return secret.isPresent();
  }

  /** A hub that has never made a token shows strangers nothing. */
  private void openDoor() {
    Grant ask =
        new Grant(
            Key.of("slipway:register"),
            List.of(Grant.may(List.of("create", "get"), Agents.SIGNING_REQUESTS, "")));
    Grant discover =
        new Grant(
            new Key(ClusterInfo.KEY.namespace(), "slipway:cluster-info"),
            List.of(Grant.may(List.of("get"), Resource.CONFIG_MAPS, "", ClusterInfo.KEY.name())));
    Stream.concat(ask.to("Group", GROUP), discover.to("User", "system:anonymous"))
        .forEach(manifest -> manifest.ensure(hub));
  }

  private static Optional<Entry> entryOf(KubeObject secret) {
    List<String> groups = List.of(field(secret, GROUPS).split(",", -1));
    return groups.contains(GROUP)
        ? Optional.of(
            new Entry(
                field(secret, "token-id"),
                field(secret, "expiration"),
                clusterOf(groups).orElse(""),
                field(secret, "description")))
        : Optional.empty();
  }

  /** The one name that a token with these groups is for. */
  static Optional<String> clusterOf(List<String> groups) {
    return groups.stream()
        .filter(group -> group.startsWith(FOR_CLUSTER))
        .findFirst()
        .map(group -> group.substring(FOR_CLUSTER.length()));
  }

  private static String field(KubeObject secret, String name) {
    return new String(
        Base64.getDecoder().decode(Json.text(secret.json().path("data").path(name))), UTF_8);
  }

  private static Key keyOf(String id) {
    return new Key(NAMESPACE, "bootstrap-token-" + id);
  }
}
