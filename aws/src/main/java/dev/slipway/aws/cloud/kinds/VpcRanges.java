package dev.slipway.aws.cloud.kinds;

import dev.slipway.aws.cloud.resource.Account;
import dev.slipway.aws.cloud.resource.Found;
import dev.slipway.aws.cloud.resource.Kind;
import dev.slipway.aws.cloud.resource.Order;
import dev.slipway.aws.cloud.resource.Survey;
import dev.slipway.aws.cloud.resource.Trait;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import software.amazon.awssdk.services.ec2.model.Vpc;
import software.amazon.awssdk.services.ec2.model.VpcCidrBlockAssociation;

/** The further address ranges of the cluster's own VPC, each named by itself. */
public final class VpcRanges extends Kind<VpcRanges.State> {
  public static final VpcRanges KIND = new VpcRanges();

  public record State(String vpc) {}

  private VpcRanges() {
    super("VPC range", Set.of("vpc"), Trait.PART, Trait.SERVES_INSTANCES);
  }

  @Override
  public List<Found<State>> find(Survey survey) {
    List<Found<State>> found = new ArrayList<>();
    for (Vpc vpc : Vpcs.described(survey)) {
      for (VpcCidrBlockAssociation range : vpc.cidrBlockAssociationSet()) {
        String state = range.cidrBlockState().stateAsString();
        if (state.startsWith("associat") && !range.cidrBlock().equals(vpc.cidrBlock())) {
          found.add(
              Found.named(
                      this,
                      range.cidrBlock(),
                      range.associationId(),
                      new State(vpc.vpcId()),
                      Ec2Kind.tags(vpc.tags()))
                  .with(Found.PENDING, state.equals("associated") ? "" : "it is " + state));
        }
      }
    }
    return found;
  }

  @Override
  public String create(Account account, Order<State> order) {
    Account.unlessDone(
        "CidrConflict",
        () ->
            account
                .aws()
                .ec2()
                .associateVpcCidrBlock(
                    it -> it.vpcId(order.state().vpc()).cidrBlock(order.name())));
    return "";
  }

  @Override
  public void delete(Account account, Found<State> found) {
    account.aws().ec2().disassociateVpcCidrBlock(it -> it.associationId(found.id()));
  }

  @Override
  public List<String> blockers(Survey survey, Found<State> found) {
    return Blockers.subnetsIn(survey, found.state().vpc());
  }
}
