package dev.slipway.aws.spec;

/**
 * An EBS volume.
 *
 * @param iops 0 where the type has no such setting; so is {@code throughput}, in MiB/s
 * @param kmsKey "" for the account's default key
 */
public record Volume(
    int gigabytes, String type, int iops, int throughput, boolean encrypted, String kmsKey) {
  public static Volume gp3(int gigabytes) {
    return new Volume(gigabytes, "gp3", 3000, 125, true, "");
  }
}
