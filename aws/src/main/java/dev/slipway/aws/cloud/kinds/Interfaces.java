package dev.slipway.aws.cloud.kinds;

import dev.slipway.aws.cloud.resource.Account;
import dev.slipway.aws.cloud.resource.Found;
import dev.slipway.aws.cloud.resource.Order;
import dev.slipway.aws.cloud.resource.Survey;
import dev.slipway.aws.spec.Names;
import java.util.List;
import java.util.Set;
import software.amazon.awssdk.services.ec2.model.GroupIdentifier;
import software.amazon.awssdk.services.ec2.model.NetworkInterface;
import software.amazon.awssdk.services.ec2.model.ResourceType;

/** The network interfaces that give etcd's members their lasting addresses. */
public final class Interfaces extends Ec2Kind<Interfaces.State> {
  public static final Interfaces KIND = new Interfaces();

  /** The output that is its private address. */
  public static final String ADDRESS = "address";

  public record State(String subnet, List<String> securityGroups) {}

  private Interfaces() {
    super("etcd interface", Set.of("subnet"));
  }

  @Override
  public List<Found<State>> find(Survey survey) {
    return survey
        .aws()
        .ec2()
        .describeNetworkInterfacesPaginator(it -> it.filters(owned(survey.names())))
        .networkInterfaces()
        .stream()
        .filter(it -> tags(it.tagSet()).containsKey(Names.MEMBER_TAG))
        .map(this::found)
        .toList();
  }

  private Found<State> found(NetworkInterface port) {
    State state =
        new State(port.subnetId(), port.groups().stream().map(GroupIdentifier::groupId).toList());
    return Found.tagged(this, port.networkInterfaceId(), state, tags(port.tagSet()))
        .with(ADDRESS, port.privateIpAddress())
        .inUse(port.attachment() != null);
  }

  @Override
  public String create(Account account, Order<State> order) {
    return account
        .aws()
        .ec2()
        .createNetworkInterface(
            it ->
                it.subnetId(order.state().subnet())
                    .groups(order.state().securityGroups())
                    .description(order.name())
                    .clientToken(order.token())
                    .tagSpecifications(tagged(ResourceType.NETWORK_INTERFACE, order)))
        .networkInterface()
        .networkInterfaceId();
  }

  @Override
  public void update(Account account, Found<State> found, State wanted) {
    account
        .aws()
        .ec2()
        .modifyNetworkInterfaceAttribute(
            it -> it.networkInterfaceId(found.id()).groups(wanted.securityGroups()));
  }

  @Override
  public void delete(Account account, Found<State> found) {
    account.aws().ec2().deleteNetworkInterface(it -> it.networkInterfaceId(found.id()));
  }

  @Override
  public List<String> blockers(Survey survey, Found<State> found) {
    return survey
        .aws()
        .ec2()
        .describeNetworkInterfaces(it -> it.networkInterfaceIds(found.id()))
        .networkInterfaces()
        .stream()
        .filter(it -> it.attachment() != null && it.attachment().instanceId() != null)
        .flatMap(it -> Blockers.running(survey, it.attachment().instanceId()).stream())
        .toList();
  }
}
