package dev.slipway.aws.cloud.kinds;

import dev.slipway.aws.client.Aws;
import dev.slipway.aws.cloud.resource.Account;
import dev.slipway.aws.cloud.resource.Found;
import dev.slipway.aws.cloud.resource.Order;
import dev.slipway.aws.cloud.resource.Survey;
import dev.slipway.aws.cloud.resource.Trait;
import dev.slipway.aws.spec.Names;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import software.amazon.awssdk.services.ec2.model.NatGateway;
import software.amazon.awssdk.services.ec2.model.NatGatewayState;
import software.amazon.awssdk.services.ec2.model.ResourceType;

/** The way out of one zone's private subnets. */
public final class NatGateways extends Ec2Kind<NatGateways.State> {
  public static final NatGateways KIND = new NatGateways();

  private static final Set<NatGatewayState> OVER =
      Set.of(NatGatewayState.FAILED, NatGatewayState.DELETED);

  public record State(String subnet, String address) {}

  private NatGateways() {
    super("NAT gateway", Set.of("subnet", "address"), Trait.LINGERS, Trait.SERVES_INSTANCES);
  }

  /** AWS lists those that are over for an hour, and then removes them itself. */
  @Override
  public List<Found<State>> find(Survey survey) {
    return described(survey.aws(), survey.names())
        .filter(it -> !OVER.contains(it.state()) && survey.mark().isOn(tags(it.tags())))
        .map(this::found)
        .toList();
  }

  private static Stream<NatGateway> described(Aws aws, Names names) {
    return aws
        .ec2()
        .describeNatGatewaysPaginator(it -> it.filter(owned(names)))
        .natGateways()
        .stream();
  }

  private Found<State> found(NatGateway gateway) {
    String address =
        gateway.natGatewayAddresses().stream()
            .map(it -> Unset.text(it.allocationId()))
            .findFirst()
            .orElse("");
    boolean ready = gateway.state() == NatGatewayState.AVAILABLE;
    return Found.tagged(
            this,
            gateway.natGatewayId(),
            new State(gateway.subnetId(), address),
            tags(gateway.tags()))
        .with(Found.PENDING, ready ? "" : "it is " + gateway.stateAsString())
        .inUse(ready);
  }

  @Override
  public Optional<String> failure(Account account, String id) {
    return described(account.aws(), account.names())
        .filter(it -> it.natGatewayId().equals(id) && OVER.contains(it.state()))
        .map(it -> Objects.toString(it.failureMessage(), "It was deleted"))
        .findFirst();
  }

  @Override
  public String create(Account account, Order<State> order) {
    NatGateway made =
        account
            .aws()
            .ec2()
            .createNatGateway(
                it ->
                    it.subnetId(order.state().subnet())
                        .allocationId(order.state().address())
                        .clientToken(order.token())
                        .tagSpecifications(tagged(ResourceType.NATGATEWAY, order)))
            .natGateway();
    if (OVER.contains(made.state())) {
      throw tokenSpent();
    }
    return made.natGatewayId();
  }

  @Override
  public void delete(Account account, Found<State> found) {
    account.aws().ec2().deleteNatGateway(it -> it.natGatewayId(found.id()));
  }
}
