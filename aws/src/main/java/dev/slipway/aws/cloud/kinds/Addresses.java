package dev.slipway.aws.cloud.kinds;

import dev.slipway.aws.client.Errors;
import dev.slipway.aws.cloud.resource.Account;
import dev.slipway.aws.cloud.resource.Found;
import dev.slipway.aws.cloud.resource.Order;
import dev.slipway.aws.cloud.resource.Survey;
import dev.slipway.aws.cloud.resource.Trait;
import java.util.List;
import java.util.Set;
import software.amazon.awssdk.services.ec2.model.DomainType;
import software.amazon.awssdk.services.ec2.model.ResourceType;

/** The elastic addresses of NAT gateways. */
public final class Addresses extends Ec2Kind<Addresses.State> {
  public static final Addresses KIND = new Addresses();

  /** The output that is the address itself. */
  public static final String ADDRESS = "address";

  public record State() {}

  private Addresses() {
    super("elastic address", Set.of(), Trait.SERVES_INSTANCES);
  }

  @Override
  public List<Found<State>> find(Survey survey) {
    return survey
        .aws()
        .ec2()
        .describeAddresses(it -> it.filters(owned(survey.names())))
        .addresses()
        .stream()
        .map(
            it ->
                Found.tagged(this, it.allocationId(), new State(), tags(it.tags()))
                    .with(ADDRESS, it.publicIp())
                    .inUse(!Unset.text(it.associationId()).isEmpty()))
        .toList();
  }

  @Override
  public String create(Account account, Order<State> order) {
    return account
        .aws()
        .ec2()
        .allocateAddress(
            it ->
                it.domain(DomainType.VPC).tagSpecifications(tagged(ResourceType.ELASTIC_IP, order)))
        .allocationId();
  }

  /** For a while after its gateway has gone, AWS says in odd ways that it is still in use. */
  @Override
  public void delete(Account account, Found<State> found) {
    if (!Account.unlessDone(
        "AuthFailure|InvalidNetworkInterfaceID.NotFound",
        () -> account.aws().ec2().releaseAddress(it -> it.allocationId(found.id())))) {
      throw Errors.answer("InvalidIPAddress.InUse", "The address is still associated.");
    }
  }

  @Override
  public List<String> blockers(Survey survey, Found<State> found) {
    return survey
        .aws()
        .ec2()
        .describeAddresses(it -> it.allocationIds(found.id()))
        .addresses()
        .stream()
        .map(it -> Unset.text(it.networkInterfaceId()))
        .filter(port -> !port.isEmpty())
        .flatMap(port -> Blockers.interfaces(survey, filter("network-interface-id", port)).stream())
        .toList();
  }
}
