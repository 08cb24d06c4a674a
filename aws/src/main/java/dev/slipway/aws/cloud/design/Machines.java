package dev.slipway.aws.cloud.design;

import static java.util.Objects.requireNonNull;

import dev.slipway.aws.cloud.kinds.Associations;
import dev.slipway.aws.cloud.kinds.Balancers;
import dev.slipway.aws.cloud.kinds.Groups;
import dev.slipway.aws.cloud.kinds.Ingress;
import dev.slipway.aws.cloud.kinds.Interfaces;
import dev.slipway.aws.cloud.kinds.KeyPairs;
import dev.slipway.aws.cloud.kinds.Mix;
import dev.slipway.aws.cloud.kinds.Profiles;
import dev.slipway.aws.cloud.kinds.TargetGroups;
import dev.slipway.aws.cloud.kinds.Templates;
import dev.slipway.aws.cloud.kinds.Volumes;
import dev.slipway.aws.cloud.kinds.ZoneLinks;
import dev.slipway.aws.cloud.resource.Key;
import dev.slipway.aws.cloud.resource.Known;
import dev.slipway.aws.cloud.resource.Wanted;
import dev.slipway.aws.spec.Access;
import dev.slipway.aws.spec.AwsCluster;
import dev.slipway.aws.spec.EtcdMember;
import dev.slipway.aws.spec.GroupRole;
import dev.slipway.aws.spec.InstanceGroup;
import dev.slipway.aws.spec.Names;
import dev.slipway.aws.spec.Scaling;
import dev.slipway.aws.spec.Volume;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import software.amazon.awssdk.services.autoscaling.model.AutoScalingGroup;

/** The instance groups, and what etcd's members keep across their instances. */
final class Machines {
  private final Sheet sheet;
  private final Firewall firewall;
  private final Launch launch;
  private final AwsCluster cluster;
  private final Names names;

  Machines(Sheet sheet, Firewall firewall, Launch launch) {
    this.sheet = sheet;
    this.firewall = firewall;
    this.launch = launch;
    this.cluster = sheet.cluster();
    this.names = cluster.names();
  }

  void draw() {
    cluster.etcdMembers().forEach(this::member);
    String key = keyPair();
    // An instance boots at once, so all that it may use is there before.
    List<Key> ground =
        sheet.all(
            Associations.KIND,
            Ingress.KIND,
            Profiles.KIND,
            KeyPairs.KIND,
            Balancers.KIND,
            Volumes.KIND,
            ZoneLinks.KIND);
    for (InstanceGroup group : cluster.groups()) {
      Key template =
          sheet.add(
              sheet.wanted(
                  Templates.KIND, names.group(group), known -> template(group, key, known)));
      sheet.add(
          new Wanted<>(
                  Groups.KIND,
                  names.group(group),
                  names.tags(cluster, group),
                  known -> group(group, template, known),
                  ground)
              .tagged(Groups.tagsOf(group.scaling().maxLifetimeSeconds())));
    }
  }

  private void member(EtcdMember member) {
    Map<String, String> tags = Map.of(Names.MEMBER_TAG, member.name());
    InstanceGroup group = cluster.group(member.group()).orElseThrow();
    Key port =
        sheet.add(
            sheet
                .wanted(
                    Interfaces.KIND,
                    names.etcd(member),
                    known ->
                        new Interfaces.State(
                            sheet.subnetId(member.subnet(), known),
                            firewall.groupsOf(group, known)))
                .tagged(tags));
    Volume it = member.volume();
    sheet.add(
        sheet
            .wanted(
                Volumes.KIND,
                names.etcd(member),
                known ->
                    new Volumes.State(
                        member.zone(),
                        it.gigabytes(),
                        it.type(),
                        it.iops(),
                        it.throughput(),
                        it.encrypted(),
                        it.kmsKey(),
                        known.id(port)))
            .tagged(tags));
  }

  /** The name of the instances' key pair, or "". */
  private String keyPair() {
    Access access = cluster.access();
    if (!access.sshKeyName().isEmpty() || access.sshPublicKey().isBlank()) {
      return access.sshKeyName();
    }
    String key =
        Stream.of(access.sshPublicKey().strip().split("\\s+"))
            .limit(2)
            .collect(Collectors.joining(" "));
    return sheet
        .add(KeyPairs.KIND, names.keyPair(Templates.hash(key)), _ -> new KeyPairs.State(key))
        .name();
  }

  private Templates.State template(InstanceGroup group, String key, Known known) {
    List<String> securityGroups = firewall.groupsOf(group, known);
    Launch.Late late = Design.late(cluster, known);
    String userData =
        known.isComplete()
            ? Base64.getEncoder().encodeToString(launch.userData().of(group, late))
            : Known.LATER;
    Given.Image image = requireNonNull(sheet.given().images().get(group.machine().image()));
    return Templates.State.of(
        revision -> names.launchTemplate(group, known.isComplete() ? revision : "*"),
        new TemplateData(cluster, group).with(image, key, securityGroups, userData));
  }

  private Groups.State group(InstanceGroup group, Key template, Known known) {
    Scaling scaling = group.scaling();
    Stream<String> ours =
        switch (group.role()) {
          case CONTROL_PLANE -> Stream.of(names.apiTargetGroup());
          case BASTION -> Stream.of(names.bastionBalancer());
          case NODE -> Stream.empty();
        };
    boolean drains = group.role() != GroupRole.BASTION && cluster.addons().terminationQueue();
    return new Groups.State(
        known.id(template),
        scaling.min(),
        scaling.max(),
        sheet.subnetIds(group.subnets(), known),
        mix(group),
        Stream.concat(
                ours.map(name -> known.id(TargetGroups.KIND.key(name))),
                scaling.targetGroupArns().stream())
            .toList(),
        scaling.classicBalancers(),
        scaling.suspendedProcesses(),
        scaling.protectsInstances(),
        scaling.capacityRebalance(),
        scaling.maxLifetimeSeconds(),
        drains ? names.lifecycleHook(group) : "",
        AutoScalingGroup.builder().build());
  }

  private static Mix mix(InstanceGroup group) {
    Scaling.Mixed mixed = group.scaling().mixed();
    return mixed == null
        ? Mix.NONE
        : new Mix(
            mixed.types().isEmpty() ? List.of(group.machine().type()) : mixed.types(),
            mixed.onDemandBase(),
            mixed.onDemandAboveBase(),
            mixed.onDemandStrategy(),
            mixed.spotStrategy(),
            mixed.spotPools(),
            group.machine().maxPrice());
  }
}
