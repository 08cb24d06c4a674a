package dev.slipway.aws.cloud.kinds;

import dev.slipway.aws.cloud.resource.Account;
import dev.slipway.aws.cloud.resource.Found;
import dev.slipway.aws.cloud.resource.Kind;
import dev.slipway.aws.cloud.resource.Order;
import dev.slipway.aws.cloud.resource.Survey;
import dev.slipway.aws.cloud.resource.Trait;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import software.amazon.awssdk.services.ec2.model.RouteTableAssociation;

/** Which of our route tables a subnet of ours uses. It has the subnet's name. */
public final class Associations extends Kind<Associations.State> {
  public static final Associations KIND = new Associations();

  public record State(String subnet, String table) {}

  private Associations() {
    super("route table association", Set.of("subnet"), Trait.PART, Trait.SERVES_INSTANCES);
  }

  @Override
  public List<Found<State>> find(Survey survey) {
    List<RouteTableAssociation> associations =
        survey
            .aws()
            .ec2()
            .describeRouteTablesPaginator(it -> it.filters(Ec2Kind.owned(survey.names())))
            .routeTables()
            .stream()
            .filter(table -> survey.mark().isOn(Ec2Kind.tags(table.tags())))
            .flatMap(table -> table.associations().stream())
            .toList();
    return survey.ours(Subnets.KIND).stream()
        .flatMap(
            subnet ->
                associations.stream()
                    .filter(it -> subnet.id().equals(it.subnetId()))
                    .map(
                        it ->
                            Found.named(
                                this,
                                subnet.name(),
                                it.routeTableAssociationId(),
                                new State(subnet.id(), it.routeTableId()),
                                subnet.tags())))
        .toList();
  }

  /** The subnet may be with another table, such as the user's while its egress was external. */
  @Override
  public String create(Account account, Order<State> order) {
    State state = order.state();
    Optional<RouteTableAssociation> other =
        account
            .aws()
            .ec2()
            .describeRouteTablesPaginator(
                it -> it.filters(Ec2Kind.filter("association.subnet-id", state.subnet())))
            .routeTables()
            .stream()
            .flatMap(table -> table.associations().stream())
            .filter(it -> state.subnet().equals(it.subnetId()))
            .findFirst();
    if (other.isEmpty()) {
      Account.unlessDone(
          "Resource.AlreadyAssociated",
          () ->
              account
                  .aws()
                  .ec2()
                  .associateRouteTable(
                      it -> it.subnetId(state.subnet()).routeTableId(state.table())));
    } else if (!other.get().routeTableId().equals(state.table())) {
      move(account, other.get().routeTableAssociationId(), state);
    }
    return "";
  }

  @Override
  public void update(Account account, Found<State> found, State wanted) {
    move(account, found.id(), wanted);
  }

  private static void move(Account account, String id, State wanted) {
    account
        .aws()
        .ec2()
        .replaceRouteTableAssociation(it -> it.associationId(id).routeTableId(wanted.table()));
  }

  @Override
  public void delete(Account account, Found<State> found) {
    account.aws().ec2().disassociateRouteTable(it -> it.associationId(found.id()));
  }
}
