package dev.slipway.aws.spec;

import java.util.List;

/**
 * What a group's launch template says.
 *
 * @param image {@code ami-…}, {@code ssm:PARAMETER}, {@code OWNER/NAME} with an account's id or
 *     "amazon" for an owner, or the name alone of one of the account's own
 * @param arch {@code amd64} or {@code arm64}, as the type's name tells
 * @param maxPrice for spot instances; "" for on demand
 * @param instanceProfile the ARN of the user's own, in place of ours
 * @param securityGroupOverride the user's group, in place of ours
 */
public record Machine(
    String image,
    String type,
    String arch,
    Volume rootVolume,
    List<Disk> disks,
    boolean publicAddress,
    boolean requiresMetadataTokens,
    int metadataHopLimit,
    boolean detailedMonitoring,
    String cpuCredits,
    String tenancy,
    String maxPrice,
    String instanceProfile,
    String securityGroupOverride,
    List<String> additionalSecurityGroups) {

  /** A further volume. */
  public record Disk(String device, Volume volume, boolean deleteOnTermination) {}

  /** Graviton families have a g after their generation. */
  public static String archOf(String type) {
    return type.matches("(a1|[a-z]+\\d+g[a-z]*)\\..*") ? "arm64" : "amd64";
  }

  /** The newest Ubuntu 24.04. */
  public static String usualImage(String arch) {
    return "ssm:/aws/service/canonical/ubuntu/server/24.04/stable/current/%s/hvm/ebs-gp3/ami-id"
        .formatted(arch);
  }
}
