package dev.slipway.aws.cloud.kinds;

import dev.slipway.aws.cloud.resource.Account;
import dev.slipway.aws.cloud.resource.Found;
import dev.slipway.aws.cloud.resource.Order;
import dev.slipway.aws.cloud.resource.Survey;
import dev.slipway.aws.cloud.resource.Trait;
import dev.slipway.aws.cloud.resource.Unshown;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import software.amazon.awssdk.services.ec2.model.Filter;
import software.amazon.awssdk.services.ec2.model.IpPermission;
import software.amazon.awssdk.services.ec2.model.ResourceType;

/** Security groups without their rules, since those name each other's groups. */
public final class SecurityGroups extends Ec2Kind<SecurityGroups.State> {
  public static final SecurityGroups KIND =
      new SecurityGroups("security group", Trait.SERVES_INSTANCES);

  /**
   * Those that the cloud controller makes for Services' balancers. Users tag their own groups
   * alike, so the name must fit too.
   */
  public static final SecurityGroups OF_CONTROLLERS =
      new SecurityGroups("Service's security group", Trait.MADE_BY_CLUSTER);

  /**
   * One group.
   *
   * @param permissions its rules, as found
   */
  public record State(String vpc, @Unshown List<IpPermission> permissions) {}

  private SecurityGroups(String word, Trait trait) {
    super(word, Set.of("vpc"), trait);
  }

  @Override
  public List<Found<State>> find(Survey survey) {
    boolean theirs = is(Trait.MADE_BY_CLUSTER);
    Filter filter = theirs ? clusters(survey.names()) : owned(survey.names());
    return survey
        .aws()
        .ec2()
        .describeSecurityGroupsPaginator(it -> it.filters(filter))
        .securityGroups()
        .stream()
        .map(
            it ->
                Found.named(
                        this,
                        it.groupName(),
                        it.groupId(),
                        new State(it.vpcId(), it.ipPermissions()),
                        tags(it.tags()))
                    .with(Kinds.VPC, it.vpcId()))
        .filter(
            it ->
                !theirs
                    || (it.name().startsWith("k8s-elb-")
                        && survey.mark().isOnlyClusters(it.tags())))
        .toList();
  }

  @Override
  public String create(Account account, Order<State> order) {
    return account
        .aws()
        .ec2()
        .createSecurityGroup(
            it ->
                it.groupName(order.name())
                    .vpcId(order.state().vpc())
                    .description("Kubernetes cluster " + account.names().cluster())
                    .tagSpecifications(tagged(ResourceType.SECURITY_GROUP, order)))
        .groupId();
  }

  @Override
  public void delete(Account account, Found<State> found) {
    account.aws().ec2().deleteSecurityGroup(it -> it.groupId(found.id()));
  }

  @Override
  public List<String> blockers(Survey survey, Found<State> found) {
    return Stream.concat(
            Blockers.interfaces(survey, filter("group-id", found.id())).stream(),
            Blockers.groupsNaming(survey, found.id()).stream())
        .toList();
  }
}
