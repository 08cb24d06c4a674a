package dev.slipway.aws.cloud.design;

import dev.slipway.aws.cloud.kinds.Ec2Kind;
import dev.slipway.aws.cloud.kinds.Groups;
import dev.slipway.aws.cloud.kinds.Templates;
import dev.slipway.aws.cloud.kinds.Unset;
import dev.slipway.aws.spec.AwsCluster;
import dev.slipway.aws.spec.InstanceGroup;
import dev.slipway.aws.spec.Machine;
import dev.slipway.aws.spec.Volume;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import software.amazon.awssdk.services.ec2.model.HostnameType;
import software.amazon.awssdk.services.ec2.model.LaunchTemplateBlockDeviceMappingRequest;
import software.amazon.awssdk.services.ec2.model.LaunchTemplateIamInstanceProfileSpecificationRequest;
import software.amazon.awssdk.services.ec2.model.LaunchTemplateInstanceMetadataEndpointState;
import software.amazon.awssdk.services.ec2.model.LaunchTemplateInstanceNetworkInterfaceSpecificationRequest;
import software.amazon.awssdk.services.ec2.model.LaunchTemplateTagSpecificationRequest;
import software.amazon.awssdk.services.ec2.model.MarketType;
import software.amazon.awssdk.services.ec2.model.RequestLaunchTemplateData;
import software.amazon.awssdk.services.ec2.model.ResourceType;

/** What one group's launch template says. */
record TemplateData(AwsCluster cluster, InstanceGroup group) {
  /** The user data is in base64. */
  RequestLaunchTemplateData with(
      Given.Image image, String key, List<String> securityGroups, String userData) {
    Machine machine = group.machine();
    RequestLaunchTemplateData.Builder data =
        RequestLaunchTemplateData.builder()
            .imageId(image.id())
            .instanceType(machine.type())
            .keyName(Unset.orNull(key))
            .userData(Unset.orNull(userData))
            .iamInstanceProfile(profile())
            .blockDeviceMappings(disks(image))
            .networkInterfaces(
                LaunchTemplateInstanceNetworkInterfaceSpecificationRequest.builder()
                    .deviceIndex(0)
                    .deleteOnTermination(true)
                    .associatePublicIpAddress(machine.publicAddress())
                    .groups(securityGroups)
                    .build())
            .metadataOptions(
                it ->
                    it.httpEndpoint(LaunchTemplateInstanceMetadataEndpointState.ENABLED)
                        .httpTokens(machine.requiresMetadataTokens() ? "required" : "optional")
                        .httpPutResponseHopLimit(machine.metadataHopLimit()))
            .privateDnsNameOptions(
                it ->
                    it.hostnameType(HostnameType.RESOURCE_NAME).enableResourceNameDnsARecord(true))
            .monitoring(it -> it.enabled(machine.detailedMonitoring()))
            .tagSpecifications(tags(userData));
    if (!machine.cpuCredits().isEmpty()) {
      data.creditSpecification(it -> it.cpuCredits(machine.cpuCredits()));
    }
    if (!machine.tenancy().isEmpty()) {
      data.placement(it -> it.tenancy(machine.tenancy()));
    }
    // A mixed group has the price in its own policy, and refuses a template that asks for spot.
    if (!machine.maxPrice().isEmpty() && group.scaling().mixed() == null) {
      data.instanceMarketOptions(
          it ->
              it.marketType(MarketType.SPOT)
                  .spotOptions(spot -> spot.maxPrice(machine.maxPrice())));
    }
    return data.build();
  }

  private LaunchTemplateIamInstanceProfileSpecificationRequest profile() {
    String own = group.machine().instanceProfile();
    return LaunchTemplateIamInstanceProfileSpecificationRequest.builder()
        .arn(Unset.orNull(own))
        .name(own.isEmpty() ? cluster.names().role(group.role()) : null)
        .build();
  }

  private List<LaunchTemplateBlockDeviceMappingRequest> disks(Given.Image image) {
    Machine.Disk root = new Machine.Disk(image.rootDevice(), group.machine().rootVolume(), true);
    return Stream.concat(Stream.of(root), group.machine().disks().stream())
        .map(TemplateData::mapping)
        .toList();
  }

  private static LaunchTemplateBlockDeviceMappingRequest mapping(Machine.Disk disk) {
    Volume volume = disk.volume();
    return LaunchTemplateBlockDeviceMappingRequest.builder()
        .deviceName(disk.device())
        .ebs(
            it ->
                it.volumeSize(volume.gigabytes())
                    .volumeType(volume.type())
                    .iops(Unset.orNull(volume.iops()))
                    .throughput(Unset.orNull(volume.throughput()))
                    .encrypted(volume.encrypted())
                    .kmsKeyId(Unset.orNull(volume.kmsKey()))
                    .deleteOnTermination(disk.deleteOnTermination()))
        .build();
  }

  private List<LaunchTemplateTagSpecificationRequest> tags(String userData) {
    Map<String, String> instance = new TreeMap<>(cluster.names().tags(cluster, group));
    instance.keySet().removeIf(tag -> !Groups.onInstances(tag));
    Map<String, String> volume = new TreeMap<>(instance);
    instance.put(Templates.BOOT_TAG, Templates.hash(userData));
    return List.of(
        LaunchTemplateTagSpecificationRequest.builder()
            .resourceType(ResourceType.INSTANCE)
            .tags(Ec2Kind.listed(instance))
            .build(),
        LaunchTemplateTagSpecificationRequest.builder()
            .resourceType(ResourceType.VOLUME)
            .tags(Ec2Kind.listed(volume))
            .build());
  }
}
