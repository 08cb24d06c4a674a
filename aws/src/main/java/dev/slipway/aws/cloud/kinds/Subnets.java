package dev.slipway.aws.cloud.kinds;

import dev.slipway.aws.cloud.resource.Account;
import dev.slipway.aws.cloud.resource.Found;
import dev.slipway.aws.cloud.resource.Order;
import dev.slipway.aws.cloud.resource.Survey;
import dev.slipway.aws.cloud.resource.Trait;
import java.util.List;
import java.util.Set;
import software.amazon.awssdk.services.ec2.model.ResourceType;

/** The cluster's own subnets. */
public final class Subnets extends Ec2Kind<Subnets.State> {
  public static final Subnets KIND = new Subnets();

  public record State(String vpc, String zone, String cidr) {}

  private Subnets() {
    super("subnet", Set.of("vpc", "zone", "cidr"), Trait.SERVES_INSTANCES);
  }

  @Override
  public List<Found<State>> find(Survey survey) {
    return survey
        .aws()
        .ec2()
        .describeSubnetsPaginator(it -> it.filters(owned(survey.names())))
        .subnets()
        .stream()
        .map(
            it ->
                Found.tagged(
                    this,
                    it.subnetId(),
                    new State(it.vpcId(), it.availabilityZone(), it.cidrBlock()),
                    tags(it.tags())))
        .toList();
  }

  @Override
  public String create(Account account, Order<State> order) {
    State state = order.state();
    return account
        .aws()
        .ec2()
        .createSubnet(
            it ->
                it.vpcId(state.vpc())
                    .availabilityZone(state.zone())
                    .cidrBlock(state.cidr())
                    .tagSpecifications(tagged(ResourceType.SUBNET, order)))
        .subnet()
        .subnetId();
  }

  @Override
  public void delete(Account account, Found<State> found) {
    account.aws().ec2().deleteSubnet(it -> it.subnetId(found.id()));
  }

  @Override
  public List<String> blockers(Survey survey, Found<State> found) {
    return Blockers.interfaces(survey, filter("subnet-id", found.id()));
  }
}
