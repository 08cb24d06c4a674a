package dev.slipway.aws.spec;

import java.util.List;
import java.util.Locale;

/**
 * How the API servers are reached.
 *
 * @param publicName the record for users; "" without DNS
 * @param zone the hosted zone's name or id; "" for the one whose name is the longest end of the
 *     cluster's
 */
public record Api(Balancer balancer, Dns dns, String publicName, String zone) {
  /** On the balancer. */
  public static final int PORT = 443;

  /**
   * Whether a zone can hold the name, as far as can be told: it may be given by id, or not at all.
   */
  public static boolean isInZone(String name, String zone) {
    return !zone.contains(".") || ("." + name).endsWith("." + zone.toLowerCase(Locale.ROOT));
  }

  public enum Dns {
    PUBLIC,
    PRIVATE,
    NONE
  }

  /**
   * The network load balancer. Every cluster has one, since it is the address that outlives
   * instances.
   *
   * @param subnets one a zone, chosen already where the file names none
   * @param securityGroupOverride the user's group, in place of ours
   * @param accessLogBucket "" for no log
   */
  public record Balancer(
      boolean internal,
      List<Placement> subnets,
      boolean crossZone,
      String securityGroupOverride,
      List<String> additionalSecurityGroups,
      String accessLogBucket,
      String accessLogPrefix) {}

  /** A subnet by name, perhaps with an elastic address (public) or a fixed one (internal). */
  public record Placement(String subnet, String allocationId, String privateAddress) {}
}
