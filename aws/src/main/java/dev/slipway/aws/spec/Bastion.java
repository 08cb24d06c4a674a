package dev.slipway.aws.spec;

import java.util.List;

/**
 * The balancer in front of the bastions.
 *
 * @param publicName its DNS record; "" for none
 * @param subnets by name, one a zone
 */
public record Bastion(
    String publicName,
    boolean internal,
    List<String> subnets,
    List<String> additionalSecurityGroups) {}
