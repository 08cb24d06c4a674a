package dev.slipway.aws.kops;

import dev.slipway.aws.spec.GroupRole;
import dev.slipway.aws.spec.Machine;
import dev.slipway.aws.spec.Subnet;
import dev.slipway.core.yaml.Field;
import dev.slipway.core.yaml.Words;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeSet;

/** Reads what a group's launch template says. */
final class MachineReader {
  private static final String TYPE = "[a-z][a-z0-9-]{1,20}\\.[a-z0-9-]{1,20}";

  private static final Map<String, String> OWNERS =
      Map.of(
          "ubuntu",
          "099720109477",
          "debian",
          "136693071363",
          "amazon",
          "137112412989",
          "flatcar",
          "075585003325",
          "redhat",
          "309956199498",
          "rocky",
          "792107900819");

  private MachineReader() {}

  /**
   * @param mixed the types of its mixed instances policy
   */
  static Machine read(Field group, GroupRole role, List<Subnet> subnets, List<String> mixed) {
    String written = type(group.get("machineType"));
    String usual = role == GroupRole.BASTION ? "t3.micro" : "t3.medium";
    String type = written.isEmpty() ? mixed.stream().findFirst().orElse(usual) : written;
    Field metadata = group.get("instanceMetadata");
    int rootSize =
        switch (role) {
          case BASTION -> 32;
          case CONTROL_PLANE -> 64;
          case NODE -> 128;
        };
    return new Machine(
        image(group.get("image"), Machine.archOf(type)),
        type,
        Machine.archOf(type),
        Volumes.read(group, Volumes.ROOT, rootSize),
        group.get("volumes").items().stream().map(MachineReader::disk).toList(),
        publicAddress(group.get("associatePublicIp"), subnets),
        metadata.get("httpTokens").choice("required", "required", "optional").equals("required"),
        metadata.get("httpPutResponseHopLimit").integer(1, 64),
        group.get("detailedInstanceMonitoring").isTrue(),
        group.get("cpuCredits").choice("", "standard", "unlimited"),
        group.get("tenancy").choice("", "default", "dedicated", "host"),
        Forms.matching(
            group.get("maxPrice"), "\\d{0,6}\\.?\\d{1,6}", "a price in dollars an hour", "0.25"),
        Forms.arn(group.get("iam").get("profile"), "iam", "instance-profile"),
        Forms.id(group.get("securityGroupOverride"), "sg"),
        Forms.ids(group.get("additionalSecurityGroups"), "sg"));
  }

  static String type(Field field) {
    return Forms.matching(field, TYPE, "an instance type", "t3.medium");
  }

  private static String image(Field field, String arch) {
    String image =
        Forms.matching(
            field,
            "ami-\\w{1,64}|ssm:\\S{1,2048}|(?!ami-|ssm:)[\\w .()\\[\\]/@'*?-]{3,200}",
            "an image",
            "ami-0123, OWNER/NAME or ssm:PARAMETER");
    if (image.isEmpty()) {
      if (!field.isSet()) {
        field.info(
            "image-unset",
            "No image is set, so it is the newest Ubuntu 24.04, and each new one makes the instances stale.",
            "Set image, to choose when they are replaced.");
      }
      return Machine.usualImage(arch);
    }
    String lower = image.toLowerCase(Locale.ROOT);
    if (lower.matches(".*(flatcar|coreos|bottlerocket).*")) {
      Unbuilt.refuse(
          field,
          "systems whose /usr cannot be written",
          "Use Ubuntu, Debian, Amazon Linux, Rocky or RHEL.");
    } else if (lower.matches(
        arch.equals("arm64") ? ".*\\b(amd64|x86_64)\\b.*" : ".*\\b(arm64|aarch64)\\b.*")) {
      field.error(
          "image-arch-mismatch",
          "The image's name says that it is not for the "
              + arch
              + " processors of this instance type.",
          "Choose the " + arch + " image, or another machineType.");
    }
    int slash = image.indexOf('/');
    if (slash < 0 || image.startsWith("ssm:")) {
      return image;
    }
    String owner = image.substring(0, slash);
    String account = OWNERS.getOrDefault(owner.replaceFirst("(\\.com|\\.io|\\d{1,2})$", ""), owner);
    if (!account.matches("\\d{12}|self|aws-marketplace")) {
      field.error(
          "image-owner-unknown",
          "'%s' is neither an account's id nor an owner that Slipway knows."
              .formatted(Words.shown(owner)),
          "Write the twelve digits of the account, or one of "
              + String.join(", ", new TreeSet<>(OWNERS.keySet()))
              + ".");
    }
    return account + image.substring(slash);
  }

  private static boolean publicAddress(Field field, List<Subnet> subnets) {
    boolean wanted = field.bool().orElse(true);
    boolean possible = subnets.stream().allMatch(Subnet::isPublic);
    if (field.isTrue() && !possible) {
      Unbuilt.warn(field, "instances in private subnets get no public address");
    }
    return wanted && possible;
  }

  private static Machine.Disk disk(Field volume) {
    Forms.required(volume.get("size"), "20");
    return new Machine.Disk(
        Setup.device(volume.get("device")),
        Volumes.read(volume, Volumes.DISK, 1),
        volume.get("deleteOnTermination").bool().orElse(true));
  }
}
