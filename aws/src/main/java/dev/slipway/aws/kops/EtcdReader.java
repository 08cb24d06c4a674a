package dev.slipway.aws.kops;

import dev.slipway.aws.spec.EtcdMember;
import dev.slipway.aws.spec.GroupRole;
import dev.slipway.aws.spec.InstanceGroup;
import dev.slipway.aws.spec.Subnet;
import dev.slipway.aws.spec.Vpc;
import dev.slipway.cluster.spec.Etcd;
import dev.slipway.cluster.spec.Kubernetes;
import dev.slipway.cluster.spec.Version;
import dev.slipway.core.json.Json;
import dev.slipway.core.yaml.Field;
import dev.slipway.core.yaml.Words;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Reads kOps's etcd clusters as one, which is all that kubeadm's API servers use. */
final class EtcdReader {
  private static final int VOLUME_SIZE = 20;
  private static final int RETENTION_DAYS = 90;

  private final Field main;

  EtcdReader(Field list) {
    Optional<Field> found =
        list.items().stream().filter(item -> item.child("name").typed().equals("main")).findFirst();
    if (found.isEmpty()) {
      list.error(
          "field-missing",
          "etcdClusters has no cluster named main.",
          "Add one, as in [{name: main, etcdMembers: [{name: a, instanceGroup: control-plane}]}].");
    }
    main = found.orElseGet(() -> list.withValue(Json.object()));
    var _ = main.get("name");
    Table.read("etcd", main);
    list.items().stream()
        .filter(item -> found.isPresent() && !item.equals(main))
        .forEach(EtcdReader::other);
  }

  private static void other(Field cluster) {
    String name = cluster.child("name").typed();
    if (Set.of("events", "cilium", "leases").contains(name)) {
      Unbuilt.translate(
          cluster,
          "The cluster gets one etcd, which also holds what the etcd cluster %s would. Its members and settings have no effect."
              .formatted(name),
          "Remove it, and size main for both.");
    } else {
      cluster.error(
          "etcd-cluster-unknown",
          "'%s' is a second main, or no etcd cluster that kOps knows.".formatted(Words.shown(name)),
          "Keep main alone.");
    }
  }

  List<EtcdMember> members(Vpc vpc, List<InstanceGroup> groups) {
    List<EtcdMember> members = new ArrayList<>();
    Field list = main.get("etcdMembers");
    if (list.items().isEmpty() && main.get("name").isSet()) {
      list.error(
          "field-missing",
          "The etcd cluster main has no members.",
          "List one for each control-plane group.");
    }
    for (Field member : list.items()) {
      Field groupField = Forms.required(member.get("instanceGroup"), "control-plane-us-east-1a");
      String name =
          Forms.matching(
              Forms.required(member.get("name"), "a"),
              "[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?",
              "a member's name",
              "a");
      if (members.stream()
          .anyMatch(
              other -> other.name().equals(name) || other.group().equals(groupField.text()))) {
        member.error(
            "etcd-member-duplicate",
            "An earlier member has the same name or the same group.",
            "Give each member a name and a control-plane group of its own.");
      }
      Optional<Subnet> subnet =
          groupOf(groupField, groups).stream()
              .flatMap(group -> group.subnets().stream())
              .findFirst()
              .flatMap(vpc::subnet);
      members.add(
          new EtcdMember(
              name,
              groupField.text(),
              subnet.map(Subnet::name).orElse(""),
              subnet.map(Subnet::zone).orElse(""),
              Volumes.read(member, Volumes.ETCD, VOLUME_SIZE)));
    }
    return List.copyOf(members);
  }

  private static Optional<InstanceGroup> groupOf(Field field, List<InstanceGroup> groups) {
    List<InstanceGroup> controlPlanes =
        groups.stream().filter(group -> group.role() == GroupRole.CONTROL_PLANE).toList();
    Optional<InstanceGroup> found =
        controlPlanes.stream().filter(group -> group.name().equals(field.text())).findFirst();
    if (found.isEmpty() && field.isSet() && !controlPlanes.isEmpty()) {
      List<String> names = controlPlanes.stream().map(InstanceGroup::name).toList();
      field.error(
          "etcd-group-unknown",
          "No control-plane group is named '%s'.".formatted(Words.shown(field.text())),
          Words.didYouMean(field.text(), names) + "Name one of " + Words.some(names) + ".");
    }
    return found;
  }

  int retentionDays() {
    Table.read("etcdManager", main.get("manager"));
    return main.get("manager").get("backupRetentionDays").integer(RETENTION_DAYS, 36_500);
  }

  Etcd settings(Aliases aliases) {
    Version version =
        Releases.exact(aliases.of("etcd.version", main.get("version")), "3.5.21").orElse(null);
    Field image = main.get("image");
    if (version != null
        && image.text().matches(".*:v?" + Pattern.quote(version.toString()) + "(-\\d+)?")) {
      Unbuilt.warn(image, "etcd runs under systemd, from its makers' release of that version");
    } else if (image.isSet()) {
      Unbuilt.lacks(
          image, "Remove it, and set version: etcd runs under systemd, from its makers' release.");
    }
    List<Kubernetes.Flag> flags = new ArrayList<>();
    Forms.duration(main.get("heartbeatInterval"))
        .ifPresent(span -> flags.add(millis("heartbeat-interval", span)));
    Forms.duration(aliases.of("etcd.electionTimeout", main.get("leaderElectionTimeout")))
        .ifPresent(span -> flags.add(millis("election-timeout", span)));
    return new Etcd(
        Etcd.Type.SERVICE, version, 2379, 2380, "/var/lib/etcd", List.copyOf(flags), null);
  }

  private static Kubernetes.Flag millis(String name, Duration span) {
    return new Kubernetes.Flag(name, Long.toString(span.toMillis()));
  }
}
