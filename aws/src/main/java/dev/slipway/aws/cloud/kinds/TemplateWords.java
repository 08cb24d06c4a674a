package dev.slipway.aws.cloud.kinds;

import dev.slipway.aws.cloud.resource.Difference;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A launch template's settings as a plan shows them. */
final class TemplateWords {
  static final String USER_DATA = "user data";

  /** What a path of the SDK is called. */
  private record Word(Pattern path, String label) {
    Word(String path, String label) {
      this(Pattern.compile(path), label);
    }
  }

  private static final String DISK = "BlockDeviceMappings\\[(\\d+)]\\.";
  private static final String OWN_TAGS =
      "Name|KubernetesCluster|(slipway\\.dev|kubernetes\\.io/cluster|k8s\\.io/role|kops\\.k8s\\.io|aws-node-termination-handler)/.*";

  private static final List<Word> WORDS =
      List.of(
          new Word("ImageId", "image"),
          new Word("InstanceType", "type"),
          new Word("KeyName", "key pair"),
          new Word("UserData", USER_DATA),
          new Word("IamInstanceProfile\\..*", "instance profile"),
          new Word(DISK + "DeviceName", "disk $1 device"),
          new Word(DISK + "Ebs.VolumeSize", "disk $1 gigabytes"),
          new Word(DISK + "Ebs.VolumeType", "disk $1 type"),
          new Word(DISK + "Ebs.Iops", "disk $1 IOPS"),
          new Word(DISK + "Ebs.Throughput", "disk $1 throughput"),
          new Word(DISK + "Ebs.Encrypted", "disk $1 encrypted"),
          new Word(DISK + "Ebs.KmsKeyId", "disk $1 key"),
          new Word(
              "BlockDeviceMappings\\[([1-9]\\d*)]\\.Ebs.DeleteOnTermination",
              "disk $1 goes with its instance"),
          new Word(".*AssociatePublicIpAddress", "public address"),
          new Word("NetworkInterfaces.*Groups.*", "security group"),
          new Word(".*HttpTokens", "metadata tokens"),
          new Word(".*HopLimit", "metadata hops"),
          new Word("Monitoring.*", "detailed monitoring"),
          new Word("CreditSpecification.*", "CPU credits"),
          new Word("Placement.Tenancy", "tenancy"),
          new Word(".*SpotOptions.MaxPrice", "spot price"),
          new Word("TagSpecifications\\[0]\\.Tags\\.(?!(?:" + OWN_TAGS + ")$)(.*)", "tag $1"));

  private TemplateWords() {}

  /** Empty for what all templates have alike, and for volumes' tags, which are the instances'. */
  static Optional<Difference> of(Difference setting) {
    for (Word word : WORDS) {
      Matcher path = word.path().matcher(setting.entry());
      if (path.matches()) {
        return Optional.of(setting.told(path.replaceFirst(word.label()), value -> value));
      }
    }
    return Optional.empty();
  }
}
