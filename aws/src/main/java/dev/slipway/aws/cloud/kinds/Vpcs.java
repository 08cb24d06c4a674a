package dev.slipway.aws.cloud.kinds;

import dev.slipway.aws.cloud.resource.Account;
import dev.slipway.aws.cloud.resource.Found;
import dev.slipway.aws.cloud.resource.Order;
import dev.slipway.aws.cloud.resource.Survey;
import dev.slipway.aws.cloud.resource.Trait;
import java.util.List;
import java.util.Set;
import software.amazon.awssdk.services.ec2.Ec2Client;
import software.amazon.awssdk.services.ec2.model.ResourceType;
import software.amazon.awssdk.services.ec2.model.Vpc;
import software.amazon.awssdk.services.ec2.model.VpcAttributeName;

/** The cluster's own VPC. */
public final class Vpcs extends Ec2Kind<Vpcs.State> {
  public static final Vpcs KIND = new Vpcs();

  public record State(String cidr, boolean dnsHostnames) {}

  private Vpcs() {
    super("VPC", Set.of("cidr"), Trait.SERVES_INSTANCES);
  }

  @Override
  public List<Found<State>> find(Survey survey) {
    List<Vpc> vpcs = described(survey);
    return Survey.each(
        vpcs,
        vpc -> {
          State state = new State(vpc.cidrBlock(), hasHostnames(survey.aws().ec2(), vpc.vpcId()));
          return Found.tagged(this, vpc.vpcId(), state, tags(vpc.tags()))
              .inUse(vpcs.size() > 1 && holdsSubnets(survey, vpc));
        });
  }

  public static boolean hasHostnames(Ec2Client ec2, String id) {
    return ec2.describeVpcAttribute(
            it -> it.vpcId(id).attribute(VpcAttributeName.ENABLE_DNS_HOSTNAMES))
        .enableDnsHostnames()
        .value();
  }

  static List<Vpc> described(Survey survey) {
    return survey
        .aws()
        .ec2()
        .describeVpcsPaginator(it -> it.filters(owned(survey.names())))
        .vpcs()
        .stream()
        .toList();
  }

  private static boolean holdsSubnets(Survey survey, Vpc vpc) {
    return survey.ours(Subnets.KIND).stream().anyMatch(it -> it.state().vpc().equals(vpc.vpcId()));
  }

  @Override
  public String create(Account account, Order<State> order) {
    return account
        .aws()
        .ec2()
        .createVpc(
            it ->
                it.cidrBlock(order.state().cidr())
                    .tagSpecifications(tagged(ResourceType.VPC, order)))
        .vpc()
        .vpcId();
  }

  @Override
  public void update(Account account, Found<State> found, State wanted) {
    account
        .aws()
        .ec2()
        .modifyVpcAttribute(
            it -> it.vpcId(found.id()).enableDnsHostnames(on -> on.value(wanted.dnsHostnames())));
  }

  @Override
  public void delete(Account account, Found<State> found) {
    account.aws().ec2().deleteVpc(it -> it.vpcId(found.id()));
  }

  @Override
  public List<String> blockers(Survey survey, Found<State> found) {
    return Blockers.inVpc(survey, found.id());
  }
}
