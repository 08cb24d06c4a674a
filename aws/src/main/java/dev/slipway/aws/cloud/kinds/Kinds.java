package dev.slipway.aws.cloud.kinds;

import dev.slipway.aws.cloud.resource.Kind;
import dev.slipway.aws.cloud.resource.Trait;
import java.util.List;

/** All kinds, in stages: each stage's resources can be deleted once the earlier ones' are gone. */
public final class Kinds {
  /** An output of the kinds that the controllers make: the VPC that the resource is in. */
  public static final String VPC = "vpc";

  public static final List<List<Kind<?>>> STAGES =
      List.of(
          List.of(Groups.KIND, Records.KIND, EventRules.KIND),
          List.of(Servers.KIND, Templates.KIND, Queues.KIND, ZoneLinks.KIND),
          List.of(
              Balancers.KIND,
              Balancers.OF_CONTROLLERS,
              ClassicBalancers.KIND,
              Volumes.KIND,
              Interfaces.KIND,
              NatGateways.KIND,
              Profiles.KIND,
              KeyPairs.KIND,
              Ingress.KIND,
              Associations.KIND),
          List.of(
              TargetGroups.KIND,
              TargetGroups.OF_CONTROLLERS,
              SecurityGroups.OF_CONTROLLERS,
              Providers.KIND,
              RouteTables.KIND,
              Addresses.KIND),
          List.of(SecurityGroups.KIND, Subnets.KIND, Roles.KIND),
          List.of(Gateways.KIND, VpcRanges.KIND),
          List.of(Vpcs.KIND));

  public static final List<Kind<?>> ALL = STAGES.stream().flatMap(List::stream).toList();

  /** Those that a file asks for. The rest come about while the cluster runs. */
  public static final List<Kind<?>> DESIGNED =
      ALL.stream()
          .filter(kind -> !kind.is(Trait.MADE_BY_CLUSTER))
          .filter(kind -> !kind.equals(Servers.KIND))
          .toList();

  private Kinds() {}
}
