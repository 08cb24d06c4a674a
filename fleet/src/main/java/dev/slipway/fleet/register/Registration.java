package dev.slipway.fleet.register;

import dev.slipway.fleet.admit.JoinToken;
import dev.slipway.fleet.join.Join;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * What a user asks of {@code register}. Strings are "" where not given.
 *
 * @param hub as this machine reaches it
 * @param hubForAgent as the agent does
 * @param token needed unless the cluster has a certificate that the hub takes
 * @param hashes of the hub's CA; needed unless the cluster has registered before
 * @param ownAgent whether the user runs the agent, so that none is installed
 */
public record Registration(
    Join.Request cluster,
    HubAddress hub,
    HubAddress hubForAgent,
    String proxy,
    Optional<JoinToken> token,
    List<String> hashes,
    Duration lifetime,
    String image,
    boolean ownAgent) {
  public static final Duration USUAL_LIFETIME = Duration.ofDays(365);

  /** For an agent that runs on this machine. */
  public static Registration beside(
      Join.Request cluster, HubAddress hub, JoinToken token, List<String> hashes) {
    return new Registration(
        cluster, hub, hub, "", Optional.of(token), hashes, USUAL_LIFETIME, "", true);
  }

  /** The proxy's address may hold a password. */
  @Override
  public String toString() {
    return cluster.name() + " at " + hub.url();
  }
}
