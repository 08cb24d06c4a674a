package dev.slipway.aws.cloud.kinds;

import dev.slipway.aws.cloud.resource.Account;
import dev.slipway.aws.cloud.resource.Difference;
import dev.slipway.aws.cloud.resource.Found;
import dev.slipway.aws.cloud.resource.Order;
import dev.slipway.aws.cloud.resource.Survey;
import dev.slipway.aws.cloud.resource.Trait;
import java.util.List;
import java.util.Set;
import software.amazon.awssdk.services.ec2.Ec2Client;
import software.amazon.awssdk.services.ec2.model.InternetGateway;
import software.amazon.awssdk.services.ec2.model.InternetGatewayAttachment;
import software.amazon.awssdk.services.ec2.model.ResourceType;

/** The internet gateway of the cluster's own VPC. */
public final class Gateways extends Ec2Kind<Gateways.State> {
  public static final Gateways KIND = new Gateways();

  public record State(String vpc) {}

  private Gateways() {
    super("internet gateway", Set.of(), Trait.SERVES_INSTANCES);
  }

  @Override
  public List<Found<State>> find(Survey survey) {
    return survey
        .aws()
        .ec2()
        .describeInternetGatewaysPaginator(it -> it.filters(owned(survey.names())))
        .internetGateways()
        .stream()
        .map(this::found)
        .toList();
  }

  private Found<State> found(InternetGateway gateway) {
    String vpc =
        gateway.attachments().stream().map(InternetGatewayAttachment::vpcId).findFirst().orElse("");
    return Found.tagged(this, gateway.internetGatewayId(), new State(vpc), tags(gateway.tags()))
        .inUse(!vpc.isEmpty());
  }

  @Override
  public String create(Account account, Order<State> order) {
    return account
        .aws()
        .ec2()
        .createInternetGateway(
            it -> it.tagSpecifications(tagged(ResourceType.INTERNET_GATEWAY, order)))
        .internetGateway()
        .internetGatewayId();
  }

  @Override
  public boolean refuses(Difference difference) {
    return !"".equals(difference.before());
  }

  @Override
  public void update(Account account, Found<State> found, State wanted) {
    Account.unlessDone(
        "Resource.AlreadyAssociated",
        () ->
            account
                .aws()
                .ec2()
                .attachInternetGateway(it -> it.internetGatewayId(found.id()).vpcId(wanted.vpc())));
  }

  @Override
  public void delete(Account account, Found<State> found) {
    Ec2Client ec2 = account.aws().ec2();
    String vpc = found.state().vpc();
    if (!vpc.isEmpty()) {
      Account.unlessDone(
          "Gateway.NotAttached",
          () -> ec2.detachInternetGateway(it -> it.internetGatewayId(found.id()).vpcId(vpc)));
    }
    ec2.deleteInternetGateway(it -> it.internetGatewayId(found.id()));
  }

  @Override
  public List<String> blockers(Survey survey, Found<State> found) {
    return Blockers.interfaces(survey, filter("vpc-id", found.state().vpc()));
  }
}
