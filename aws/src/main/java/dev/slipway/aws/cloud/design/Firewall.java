package dev.slipway.aws.cloud.design;

import dev.slipway.aws.cloud.kinds.Ingress;
import dev.slipway.aws.cloud.kinds.Rule;
import dev.slipway.aws.cloud.kinds.SecurityGroups;
import dev.slipway.aws.cloud.resource.Fields;
import dev.slipway.aws.cloud.resource.Known;
import dev.slipway.aws.spec.Api;
import dev.slipway.aws.spec.AwsCluster;
import dev.slipway.aws.spec.Bastion;
import dev.slipway.aws.spec.GroupRole;
import dev.slipway.aws.spec.InstanceGroup;
import dev.slipway.aws.spec.Machine;
import dev.slipway.aws.spec.Names;
import dev.slipway.cluster.spec.ApiEndpoint;
import dev.slipway.cluster.spec.Network;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** The security groups, and who may come into each. All may go out. */
final class Firewall {
  static final int SSH = 22;

  /** Clients, peers and metrics. */
  private static final int ETCD_FIRST = 2379;

  private static final int ETCD_LAST = 2381;
  private static final int LAST_PORT = 65_535;

  /** One side of the wall: our group of that name, or the user's in its place, or both. */
  private record Side(
      String name, boolean ours, List<String> overrides, Function<Known, List<Rule>> rules) {
    List<String> ids(Known known) {
      return Stream.concat(
              ours ? Stream.of(known.id(SecurityGroups.KIND.key(name))) : Stream.empty(),
              overrides.stream())
          .toList();
    }
  }

  private final Sheet sheet;
  private final AwsCluster cluster;
  private final Side controlPlanes;
  private final Side nodes;
  private final Side bastions;
  private final Side api;
  private final Side bastionBalancer;

  Firewall(Sheet sheet) {
    this.sheet = sheet;
    this.cluster = sheet.cluster();
    Names names = cluster.names();
    String override = cluster.api().balancer().securityGroupOverride();
    controlPlanes = side(GroupRole.CONTROL_PLANE, this::intoControlPlanes);
    nodes = side(GroupRole.NODE, this::intoNodes);
    bastions = side(GroupRole.BASTION, this::intoBastions);
    api =
        new Side(
            names.apiSecurityGroup(),
            override.isEmpty(),
            override.isEmpty() ? List.of() : List.of(override),
            _ -> fromOutside(Api.PORT, cluster.access().api()));
    bastionBalancer =
        new Side(
            names.bastionSecurityGroup(),
            cluster.bastion() != null,
            List.of(),
            _ -> fromOutside(SSH, cluster.access().ssh()));
  }

  void draw() {
    List<Side> ours = sides().filter(Side::ours).toList();
    for (Side side : ours) {
      sheet.add(
          SecurityGroups.KIND,
          side.name(),
          known -> new SecurityGroups.State(sheet.vpcId(known), List.of()));
    }
    for (Side side : ours) {
      sheet.add(
          Ingress.KIND,
          side.name(),
          known ->
              new Ingress.State(
                  side.ids(known).getFirst(),
                  side.rules().apply(known).stream().distinct().toList(),
                  List.of()));
    }
  }

  /** The group's own first, then the additional ones. */
  List<String> groupsOf(InstanceGroup group, Known known) {
    Machine machine = group.machine();
    String first =
        machine.securityGroupOverride().isEmpty()
            ? known.id(SecurityGroups.KIND.key(cluster.names().securityGroup(group.role())))
            : machine.securityGroupOverride();
    return joined(List.of(first), machine.additionalSecurityGroups());
  }

  List<String> groupsOfApi(Known known) {
    return joined(api.ids(known), cluster.api().balancer().additionalSecurityGroups());
  }

  List<String> groupsOf(Bastion bastion, Known known) {
    return joined(bastionBalancer.ids(known), bastion.additionalSecurityGroups());
  }

  Map<String, List<Rule>> ofOverrides(Known known) {
    Map<String, List<Rule>> rules = new TreeMap<>();
    sides()
        .forEach(
            side ->
                side.overrides()
                    .forEach(id -> rules.merge(id, side.rules().apply(known), Firewall::joined)));
    return rules;
  }

  private Stream<Side> sides() {
    return Stream.of(controlPlanes, nodes, bastions, api, bastionBalancer);
  }

  private Side side(GroupRole role, Function<Known, List<Rule>> rules) {
    List<String> overrides =
        cluster.groupsIn(role).stream().map(it -> it.machine().securityGroupOverride()).toList();
    return new Side(
        cluster.names().securityGroup(role),
        overrides.contains(""),
        Fields.without(overrides, List.of("")),
        rules);
  }

  /** Pods on control planes must be reached by whichever network plugin, so only little is shut. */
  private List<Rule> intoControlPlanes(Known known) {
    List<Rule> rules = new ArrayList<>(ssh(known));
    controlPlanes.ids(known).forEach(id -> rules.add(Rule.all(id)));
    for (String id : nodes.ids(known)) {
      rules.add(new Rule("tcp", 1, SSH - 1, id));
      rules.add(new Rule("tcp", SSH + 1, ETCD_FIRST - 1, id));
      rules.add(new Rule("tcp", ETCD_LAST + 1, LAST_PORT, id));
      rules.add(new Rule("udp", 1, LAST_PORT, id));
      rules.add(new Rule("icmp", -1, -1, id));
      if (cluster.settings().network().plugin() == Network.Plugin.CALICO) {
        rules.add(new Rule("4", -1, -1, id));
      }
    }
    rules.addAll(fromOutside(ApiEndpoint.SERVER_PORT, api.ids(known)));
    return rules;
  }

  private List<Rule> intoNodes(Known known) {
    List<Rule> rules = new ArrayList<>(ssh(known));
    joined(nodes.ids(known), controlPlanes.ids(known)).forEach(id -> rules.add(Rule.all(id)));
    List<Integer> ports =
        Stream.of(cluster.access().nodePortRange().split("-")).map(Integer::valueOf).toList();
    for (String source : cluster.access().nodePorts()) {
      rules.add(new Rule("tcp", ports.getFirst(), ports.getLast(), source));
      rules.add(new Rule("udp", ports.getFirst(), ports.getLast(), source));
    }
    return rules;
  }

  private List<Rule> intoBastions(Known known) {
    return fromOutside(SSH, bastionBalancer.ids(known));
  }

  /** With a bastion, it is the only way in. */
  private List<Rule> ssh(Known known) {
    List<String> sources = cluster.bastion() == null ? cluster.access().ssh() : bastions.ids(known);
    return sources.stream().map(source -> Rule.tcp(SSH, source)).toList();
  }

  /** One port, and the message by which a path's MTU is found. */
  private static List<Rule> fromOutside(int port, List<String> sources) {
    return sources.stream()
        .flatMap(
            source ->
                Stream.of(
                    Rule.tcp(port, source),
                    source.contains(":")
                        ? new Rule("icmpv6", 2, -1, source)
                        : new Rule("icmp", 3, 4, source)))
        .toList();
  }

  private static <T> List<T> joined(List<T> first, List<T> second) {
    return Stream.concat(first.stream(), second.stream()).distinct().toList();
  }
}
