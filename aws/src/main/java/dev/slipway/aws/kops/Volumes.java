package dev.slipway.aws.kops;

import dev.slipway.aws.spec.Volume;
import dev.slipway.core.yaml.Field;

/** Reads an EBS volume, whose fields have other names in each place. */
final class Volumes {
  /** The keys of a volume's fields. */
  record Keys(
      String size, String type, String iops, String throughput, String encrypted, String kmsKey) {}

  static final Keys ROOT =
      new Keys(
          "rootVolumeSize",
          "rootVolumeType",
          "rootVolumeIops",
          "rootVolumeThroughput",
          "rootVolumeEncryption",
          "rootVolumeEncryptionKey");
  static final Keys ETCD =
      new Keys(
          "volumeSize",
          "volumeType",
          "volumeIops",
          "volumeThroughput",
          "encryptedVolume",
          "kmsKeyId");
  static final Keys DISK = new Keys("size", "type", "iops", "throughput", "encrypted", "key");

  /** What AWS allows a type. It has no such setting where the most is 0. */
  private record Limits(
      int leastSize,
      int mostSize,
      int leastIops,
      int mostIops,
      int iopsPerGigabyte,
      int mostThroughput) {}

  private static final int LEAST_THROUGHPUT = 125;

  private Volumes() {}

  static Volume read(Field map, Keys keys, int usualSize) {
    Field typeField = map.get(keys.type);
    // An instance cannot boot from the types that are hard disks.
    String type =
        keys.equals(ROOT)
            ? typeField.choice("gp3", "gp3", "gp2", "io1", "io2", "standard")
            : typeField.choice("gp3", "gp3", "gp2", "io1", "io2", "standard", "st1", "sc1");
    Limits limits = limits(type);
    int size =
        within(
            map.get(keys.size),
            Math.max(usualSize, limits.leastSize),
            limits.leastSize,
            limits.mostSize,
            type);
    int mostIops =
        Math.min(limits.mostIops, Math.max(limits.leastIops, size * limits.iopsPerGigabyte));
    int iops = within(map.get(keys.iops), limits.leastIops, limits.leastIops, mostIops, type);
    int throughput =
        within(
            map.get(keys.throughput),
            LEAST_THROUGHPUT,
            LEAST_THROUGHPUT,
            Math.min(limits.mostThroughput, iops / 4),
            type);
    boolean encrypted = map.get(keys.encrypted).bool().orElse(true);
    Field key = map.get(keys.kmsKey);
    if (key.isSet() && !encrypted) {
      key.error(
          "volume-invalid",
          "The volume has a key, but is not to be encrypted.",
          "Set " + keys.encrypted + " to true, or remove the key.");
    }
    return new Volume(size, type, iops, throughput, encrypted, key.text());
  }

  private static Limits limits(String type) {
    return switch (type) {
      case "gp3" -> new Limits(1, 65_536, 3000, 80_000, 500, 2000);
      case "io1" -> new Limits(4, 16_384, 100, 64_000, 50, 0);
      case "io2" -> new Limits(4, 65_536, 100, 256_000, 1000, 0);
      case "st1", "sc1" -> new Limits(125, 16_384, 0, 0, 0, 0);
      case "standard" -> new Limits(1, 1024, 0, 0, 0, 0);
      default -> new Limits(1, 16_384, 0, 0, 0, 0);
    };
  }

  private static int within(Field field, int usual, int least, int most, String type) {
    int value = field.integer(usual, 1_000_000);
    if (most == 0) {
      if (!field.isOff()) {
        Unbuilt.warn(field, "a volume of the type " + type + " has no such setting");
      }
      return 0;
    }
    if (value < least || value > most) {
      field.error(
          "volume-invalid",
          "AWS allows this %s volume from %d to %d here, not %d."
              .formatted(type, least, most, value),
          "Choose a number in that range. The most IOPS grow with the size, and the most throughput with the IOPS.");
    }
    return Math.clamp(value, least, most);
  }
}
