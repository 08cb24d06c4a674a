package dev.slipway.aws.kops;

import dev.slipway.aws.spec.GroupRole;
import dev.slipway.aws.spec.InstanceGroup;
import dev.slipway.aws.spec.Machine;
import dev.slipway.aws.spec.Names;
import dev.slipway.aws.spec.NodeSetup;
import dev.slipway.aws.spec.Scaling;
import dev.slipway.aws.spec.Subnet;
import dev.slipway.aws.spec.Vpc;
import dev.slipway.cluster.spec.Host;
import dev.slipway.core.yaml.Field;
import dev.slipway.core.yaml.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads InstanceGroups. */
final class GroupReader {
  private static final Pattern TAINT = Pattern.compile("([^=:]+)(?:=([^=:]*))?:(\\w+)");

  private final Field cluster;
  private final Vpc vpc;
  private final SettingsReader settings;

  GroupReader(Field cluster, Vpc vpc, SettingsReader settings) {
    this.cluster = cluster;
    this.vpc = vpc;
    this.settings = settings;
  }

  InstanceGroup read(Field root) {
    Field group = root.get("spec");
    Field name = Forms.required(root.get("metadata").get("name"), "nodes");
    Table.read("group", group);
    Field manager = group.get("manager");
    if (manager.choice("CloudGroup", "CloudGroup", "Karpenter").equals("Karpenter")) {
      Unbuilt.refuse(
          manager,
          "groups that Karpenter manages",
          "Remove it for an auto scaling group, and enable clusterAutoscaler.");
    }
    GroupRole role = role(Forms.required(group.get("role"), "Node"));
    List<Subnet> subnets = subnets(group.get("subnets"), role);
    Scaling scaling = ScalingReader.read(group, role);
    Machine machine =
        MachineReader.read(
            group, role, subnets, scaling.mixed() == null ? List.of() : scaling.mixed().types());
    for (Field type : group.get("mixedInstancesPolicy").get("instances").items()) {
      if (!Machine.archOf(type.text()).equals(machine.arch())) {
        type.error(
            "image-arch-mismatch",
            "This type has other processors than %s, and the group has one image."
                .formatted(machine.type()),
            "Keep each architecture in a group of its own.");
      }
    }
    return new InstanceGroup(
        name.text(),
        role,
        subnets.stream().map(Subnet::name).toList(),
        machine,
        scaling,
        node(name.text(), group, role),
        ScalingReader.rollingUpdate(cluster.get("rollingUpdate"), group.get("rollingUpdate"), role),
        Forms.texts(group.get("cloudLabels")),
        Forms.origins(group, name));
  }

  static GroupRole role(Field field) {
    String role =
        field.choice(
            "Node", "Node", "ControlPlane", "control-plane", "Master", "Bastion", "APIServer");
    if (role.equals("APIServer")) {
      Unbuilt.refuse(field, "nodes that run only an API server", "Use ControlPlane, or Node.");
    }
    return roleNamed(role);
  }

  static GroupRole roleNamed(String name) {
    return switch (name.toLowerCase(Locale.ROOT)) {
      case "master", "controlplane", "control-plane" -> GroupRole.CONTROL_PLANE;
      case "bastion" -> GroupRole.BASTION;
      default -> GroupRole.NODE;
    };
  }

  /** Where it names none, a group is in all that suit its role, as in kOps. */
  private List<Subnet> subnets(Field list, GroupRole role) {
    List<String> names = vpc.subnets().stream().map(Subnet::name).toList();
    for (Field item : list.items()) {
      if (!names.contains(item.text()) && !names.isEmpty()) {
        item.error(
            "subnet-unknown",
            "The Cluster has no subnet named '%s'.".formatted(Words.shown(item.text())),
            Words.didYouMean(item.text(), names) + "Name one of " + Words.some(names) + ".");
      }
    }
    if (list.items().isEmpty()) {
      return vpc.subnets().stream()
          .filter(
              subnet ->
                  role == GroupRole.BASTION
                      ? subnet.isPublic()
                      : subnet.type() != Subnet.Type.UTILITY)
          .toList();
    }
    return list.texts().stream().distinct().flatMap(name -> vpc.subnet(name).stream()).toList();
  }

  private NodeSetup node(String name, Field group, GroupRole role) {
    Map<String, String> labels = new TreeMap<>(Map.of(Names.GROUP_TAG, name));
    if (role == GroupRole.NODE) {
      labels.put("node-role.kubernetes.io/node", "");
    }
    List<Field> taints = new ArrayList<>(group.get("taints").items());
    for (Field kubelet : settings.kubelets(group, role)) {
      labels.putAll(Forms.texts(kubelet.get("nodeLabels")));
      taints.addAll(kubelet.get("taints").items());
    }
    labels.putAll(Forms.texts(group.get("nodeLabels")));
    Setup setup = new Setup(cluster, group, role);
    return new NodeSetup(
        settings.ofGroup(group, role, setup.host()),
        labels,
        taints.stream().flatMap(GroupReader::taint).distinct().toList(),
        setup.files(),
        setup.userData());
  }

  private static Stream<Host.Taint> taint(Field field) {
    Matcher parts =
        TAINT.matcher(
            Forms.matching(field, TAINT.pattern(), "a taint", "dedicated=batch:NoSchedule"));
    return parts.matches()
        ? Stream.of(
            new Host.Taint(
                parts.group(1), Objects.requireNonNullElse(parts.group(2), ""), parts.group(3)))
        : Stream.empty();
  }
}
