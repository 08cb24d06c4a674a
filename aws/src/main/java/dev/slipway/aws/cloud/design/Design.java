package dev.slipway.aws.cloud.design;

import dev.slipway.aws.cloud.kinds.Balancers;
import dev.slipway.aws.cloud.kinds.Interfaces;
import dev.slipway.aws.cloud.kinds.Policies;
import dev.slipway.aws.cloud.kinds.Rule;
import dev.slipway.aws.cloud.resource.Known;
import dev.slipway.aws.cloud.resource.Wanted;
import dev.slipway.aws.spec.AwsCluster;
import dev.slipway.aws.spec.EtcdMember;
import dev.slipway.aws.spec.GroupRole;
import dev.slipway.aws.spec.InstanceGroup;
import dev.slipway.aws.spec.Names;
import dev.slipway.aws.store.StoreUrl;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** All that one cluster is made of. */
public final class Design {
  private final Sheet sheet;
  private final Firewall firewall;

  public Design(AwsCluster cluster, Given given, Launch launch) {
    sheet = new Sheet(cluster, given);
    firewall = new Firewall(sheet);
    new Networking(sheet).draw();
    firewall.draw();
    new Identities(sheet, launch).draw();
    new Entrances(sheet, firewall).draw();
    new Notices(sheet).draw();
    new Machines(sheet, firewall, launch).draw();
  }

  /** How many of the characters that IAM allows a role's inline policies our own take. */
  public static int ownPolicyLength(AwsCluster cluster, GroupRole role, StoreUrl store) {
    Rights rights =
        new Rights(new Sheet(cluster, new Given("0".repeat(12), Map.of(), "", "", false)));
    return Policies.document(
            rights.of(role, store).stream().map(Statement::text).distinct().toList())
        .length();
  }

  /** Each comes after those that it needs. */
  public List<Wanted<?>> resources() {
    return sheet.resources();
  }

  /** The rules that the user's own security groups should have, by their ids. */
  public Map<String, List<Rule>> rulesOfOverrides(Known known) {
    return firewall.ofOverrides(known);
  }

  public String vpcId(Known known) {
    return sheet.vpcId(known);
  }

  public List<String> subnetIds(InstanceGroup group, Known known) {
    return sheet.subnetIds(group.subnets(), known);
  }

  public static Launch.Late late(AwsCluster cluster, Known known) {
    Names names = cluster.names();
    Map<String, String> addresses = new TreeMap<>();
    for (EtcdMember member : cluster.etcdMembers()) {
      addresses.put(
          member.name(), known.output(Interfaces.KIND.key(names.etcd(member)), Interfaces.ADDRESS));
    }
    return new Launch.Late(
        known.output(Balancers.KIND.key(names.apiBalancer()), Balancers.HOST), addresses);
  }
}
