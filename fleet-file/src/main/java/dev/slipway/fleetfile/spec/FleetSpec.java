package dev.slipway.fleetfile.spec;

import dev.slipway.core.finding.Position;
import dev.slipway.fleet.maintenance.UpgradeSpec;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What a Fleet document asks for.
 *
 * @param name marks all that the Fleet makes on its hub
 * @param image Slipway's own, for a hub on Kubernetes and for agents; "" if none is named
 */
public record FleetSpec(
    String name,
    String image,
    HubSpec hub,
    List<MemberSpec> members,
    UpgradeSpec upgrade,
    Position position) {
  /** The label, with the Fleet's name, on all that it keeps on the hub. */
  public static final String MARK = "slipway.dev/fleet";

  public List<String> memberNames() {
    return members.stream().map(MemberSpec::name).toList();
  }

  /** Every cluster that it names: the hub's host first, then the members. */
  public List<Source> sources() {
    return Stream.concat(hub.hostCluster().stream(), members.stream().map(MemberSpec::source))
        .distinct()
        .toList();
  }

  public Optional<MemberSpec> memberAt(Source source) {
    return members.stream().filter(member -> member.source().equals(source)).findFirst();
  }
}
