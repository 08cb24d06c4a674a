package dev.slipway.fleet.join;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.kube.client.ApiException;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.object.KubeObject;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/**
 * Makes a cluster a member. Each step reads what is there and mends what is not, and the Cluster is
 * stored last, so running it again resumes an interrupted join and repairs a finished one. It needs
 * neither the hub's controllers nor the member's.
 */
public final class Join {
  /** The cluster's name in the fleet, and what placement may know of it; "" where not given. */
  public record Request(
      String name, String provider, String region, List<String> zones, Map<String, String> labels) {
    public static Request named(String name) {
      return new Request(name, "", "", List.of(), Map.of());
    }
  }

  private final KubeClient hub;
  private final KubeClient member;

  /**
   * Connects to nothing yet.
   *
   * @param member with the user's own credential, which is used here and never stored
   */
  public Join(KubeClient hub, KubeClient member) {
    this.hub = hub;
    this.member = member;
  }

  /**
   * Returns once the Cluster is stored, which is before it is Ready.
   *
   * @return warnings
   * @throws Failure with all that stands in the way
   */
  public List<Finding> run(Request request) {
    String name = request.name();
    try {
      Enrolment enrolment = new Preflight(hub, member).check(request);
      KubeObject account = new Account(member, name).establish();
      Token token = new Tokens(member, account).obtain(HubSecret.read(hub, name));
      HubSecret.store(hub, name, member.endpoint(), token);
      enrolment.store();
      return token.expires().map(time -> expiring(name, time)).stream().toList();
    } catch (ApiException e) {
      throw new Failure(
          Finding.error(
              "join-interrupted",
              name,
              "The join stopped part of the way: " + e.getMessage() + ".",
              "Run the same command again; it goes on from where it stopped."),
          e);
    }
  }

  private static Finding expiring(String name, Instant time) {
    return Finding.warning(
        "member-token-expires",
        name,
        "The cluster issues no lasting tokens, so the hub's token expires at " + time + ".",
        "Run the same command again before then to renew it.");
  }
}
