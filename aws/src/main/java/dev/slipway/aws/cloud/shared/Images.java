package dev.slipway.aws.cloud.shared;

import dev.slipway.aws.client.Aws;
import dev.slipway.aws.cloud.design.Given;
import dev.slipway.aws.cloud.kinds.Ec2Kind;
import dev.slipway.aws.cloud.kinds.Unset;
import dev.slipway.aws.cloud.resource.Account;
import dev.slipway.aws.cloud.resource.Survey;
import dev.slipway.aws.spec.AwsCluster;
import dev.slipway.aws.spec.InstanceGroup;
import dev.slipway.aws.spec.Machine;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import software.amazon.awssdk.services.ec2.model.Image;

/** Finds each group's image, and checks that the group can run it. */
final class Images {
  private static final String PARAMETER = "ssm:";

  private final Aws aws;
  private final AwsCluster cluster;
  private final Remarks remarks;
  private final Map<String, Given.Image> found = new ConcurrentHashMap<>();

  Images(Aws aws, AwsCluster cluster, Remarks remarks) {
    this.aws = aws;
    this.cluster = cluster;
    this.remarks = remarks;
  }

  Map<String, Given.Image> found() {
    return new TreeMap<>(found);
  }

  void read() {
    List<String> words =
        cluster.groups().stream().map(it -> it.machine().image()).distinct().toList();
    Map<String, Image> images = new HashMap<>();
    Survey.each(words, it -> look(it).map(image -> Map.entry(it, image)))
        .forEach(entry -> entry.ifPresent(it -> images.put(it.getKey(), it.getValue())));
    for (InstanceGroup group : cluster.groups()) {
      Image image = images.get(group.machine().image());
      if (image == null) {
        remarks.add(group, "image", remarks.missing("image", group.machine().image()));
      } else {
        String root = Objects.toString(image.rootDeviceName(), "/dev/sda1");
        found.put(group.machine().image(), new Given.Image(image.imageId(), root));
        check(group, image, root);
      }
    }
  }

  /** Of several with a name, which may have wildcards, the newest. */
  private Optional<Image> look(String words) {
    if (words.startsWith(PARAMETER)) {
      return Account.ifThere(
              () -> aws.ssm().getParameter(it -> it.name(words.substring(PARAMETER.length()))))
          .flatMap(answer -> byId(answer.parameter().value()));
    }
    if (words.startsWith("ami-")) {
      return byId(words);
    }
    int slash = words.indexOf('/');
    String owner = slash < 0 ? "self" : words.substring(0, slash);
    return aws
        .ec2()
        .describeImagesPaginator(
            it ->
                it.owners(owner)
                    .includeDeprecated(true)
                    .filters(Ec2Kind.filter("name", words.substring(slash + 1))))
        .images()
        .stream()
        .max(
            Comparator.<Image, String>comparing(it -> Unset.text(it.creationDate()))
                .thenComparing(Image::name));
  }

  private Optional<Image> byId(String id) {
    return Remarks.one(() -> aws.ec2().describeImages(it -> it.imageIds(id)).images());
  }

  private void check(InstanceGroup group, Image image, String root) {
    Machine machine = group.machine();
    String arch = Unset.text(image.architectureAsString()).replace("x86_64", "amd64");
    if (!arch.isEmpty() && !arch.equals(machine.arch())) {
      remarks.add(
          group,
          "image",
          Remarks.unfit(
              group.name(),
              "The image %s is for %s, and %s is %s."
                  .formatted(image.imageId(), arch, machine.type(), machine.arch()),
              "Choose an image and a machine type of the same architecture."));
    }
    int needed =
        image.blockDeviceMappings().stream()
            .filter(it -> root.equals(it.deviceName()) && it.ebs() != null)
            .mapToInt(it -> Unset.number(it.ebs().volumeSize()))
            .max()
            .orElse(0);
    if (machine.rootVolume().gigabytes() < needed) {
      remarks.add(
          group,
          "rootVolumeSize",
          Remarks.unfit(
              group.name(),
              "The image %s takes %d GB, and the root volume has %d."
                  .formatted(image.imageId(), needed, machine.rootVolume().gigabytes()),
              "Raise rootVolumeSize."));
    }
  }
}
