package dev.slipway.fleet.agent;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.json.Json;
import dev.slipway.core.pki.Identity;
import dev.slipway.core.pki.Keys;
import dev.slipway.fleet.member.Agents;
import dev.slipway.kube.client.ApiException;
import dev.slipway.kube.client.Credentials;
import dev.slipway.kube.client.Endpoint;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import java.security.KeyPair;
import java.time.Duration;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.node.ObjectNode;

/**
 * All that an agent is told and must remember, in one Secret on its cluster.
 *
 * @param founding the key that the cluster registers with. It stays, so that it can do so again
 * @param route null until the hub has admitted it
 * @param identity its present certificate; likewise
 * @param attempt differs for each run of {@code register}, so that an old success never counts for
 *     a new one
 */
public record AgentSecret(
    int version,
    FoundingKey founding,
    @Nullable Route route,
    @Nullable Identity identity,
    long lifetimeSeconds,
    String attempt) {
  private static final int VERSION = 1;
  private static final String FIELD = "agent.json";
  private static final int ATTEMPTS = 5;

  /** As PEM. */
  public record FoundingKey(String secret, String shared) {
    public KeyPair pair() {
      return Keys.read(secret, shared);
    }

    @Override
    public String toString() {
      return "FoundingKey[hidden]";
    }
  }

  /**
   * As whom the agent calls which hub.
   *
   * @param proxy "" for none
   */
  public record Route(String cluster, String server, String authorityPem, String proxy) {
    public Endpoint as(Credentials credentials) {
      return new Endpoint(server, authorityPem, credentials, false, "", proxy, Map.of());
    }

    /** The proxy's address may hold a password. */
    @Override
    public String toString() {
      return cluster + " at " + server;
    }
  }

  /** With a new key, and nothing else. */
  public static AgentSecret blank() {
    KeyPair keys = Keys.generate();
    return new AgentSecret(
        VERSION, new FoundingKey(Keys.privatePem(keys), Keys.publicPem(keys)), null, null, 0, "");
  }

  /** Throws a {@link Failure} if it is there, and unreadable. */
  public static Optional<AgentSecret> read(KubeClient member) {
    return member.get(Resource.SECRETS, Agents.HOME).map(AgentSecret::of);
  }

  static AgentSecret of(KubeObject secret) {
    try {
      AgentSecret read =
          Json.read(
              Json.parse(
                  Base64.getDecoder().decode(Json.text(secret.json().path("data").path(FIELD)))),
              AgentSecret.class);
      if (read.version == VERSION && read.founding != null) {
        return read;
      }
    } catch (JacksonException _) {
      // Its message would quote keys.
    }
    throw new Failure(
        Finding.error(
            "agent-secret-unreadable",
            secret.toString(),
            "The " + secret + " is damaged, or was written by a newer Slipway.",
            "Use that version. Or delete the Secret, and register with a token from `slipway fleet token create --cluster-name NAME`."));
  }

  /**
   * Stores what the change makes of the stored one, or of a blank one. Both the agent and {@code
   * register} write it.
   */
  public static AgentSecret change(KubeClient member, UnaryOperator<AgentSecret> change) {
    for (int attempt = 1; ; attempt++) {
      Optional<KubeObject> stored = member.get(Resource.SECRETS, Agents.HOME);
      AgentSecret next = change.apply(stored.map(AgentSecret::of).orElseGet(AgentSecret::blank));
      ObjectNode object =
          stored.map(KubeObject::copy).orElseGet(() -> Resource.SECRETS.blank(Agents.HOME));
      object.putObject("data").put(FIELD, Base64.getEncoder().encodeToString(Json.bytes(next)));
      try {
        var _ =
            stored.isEmpty()
                ? member.create(Resource.SECRETS, object)
                : member.update(Resource.SECRETS, object);
        return next;
      } catch (ApiException e) {
        if (!e.conflict() || attempt == ATTEMPTS) {
          throw e;
        }
      }
    }
  }

  public Agents.User userAs(String cluster) {
    return Agents.User.of(cluster, founding.pair().getPublic());
  }

  public AgentSecret with(Identity certificate) {
    return new AgentSecret(version, founding, route, certificate, lifetimeSeconds, attempt);
  }

  /** As a new attempt. */
  public AgentSecret with(Route next, Duration lifetime) {
    return new AgentSecret(
        version, founding, next, identity, lifetime.toSeconds(), UUID.randomUUID().toString());
  }
}
