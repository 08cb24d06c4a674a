package dev.slipway.aws.cloud.kinds;

import dev.slipway.aws.cloud.resource.Account;
import dev.slipway.aws.cloud.resource.Found;
import dev.slipway.aws.cloud.resource.Order;
import dev.slipway.aws.cloud.resource.Survey;
import dev.slipway.aws.cloud.resource.Trait;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import software.amazon.awssdk.services.elasticloadbalancingv2.model.ProtocolEnum;
import software.amazon.awssdk.services.elasticloadbalancingv2.model.TargetGroup;
import software.amazon.awssdk.services.elasticloadbalancingv2.model.TargetGroupAttribute;
import software.amazon.awssdk.services.elasticloadbalancingv2.model.TargetTypeEnum;

/** Target groups of instances, over TCP. */
public final class TargetGroups extends ElbKind<TargetGroups.State> {
  public static final TargetGroups KIND = new TargetGroups("target group");
  public static final TargetGroups OF_CONTROLLERS =
      new TargetGroups("Service's target group", Trait.MADE_BY_CLUSTER);

  /**
   * A balancer that keeps clients' addresses drops a target's connection to itself, and a control
   * plane makes such connections.
   */
  public static final Map<String, String> ATTRIBUTES =
      Collections.unmodifiableMap(
          new TreeMap<>(
              Map.of(
                  "preserve_client_ip.enabled", "false",
                  "deregistration_delay.timeout_seconds", "30",
                  "deregistration_delay.connection_termination.enabled", "true")));

  private static final int CHECK_SECONDS = 10;
  private static final int CHECKS = 2;

  public record State(String vpc, int port, Map<String, String> attributes) {}

  private TargetGroups(String word, Trait... traits) {
    super(word, Set.of("vpc", "port"), traits);
  }

  @Override
  public List<Found<State>> find(Survey survey) {
    return among(
        survey,
        survey.aws().elb().describeTargetGroupsPaginator().targetGroups().stream(),
        TargetGroup::targetGroupName,
        TargetGroup::targetGroupArn,
        (group, tags) -> {
          Map<String, String> attributes =
              Tags.read(
                  survey
                      .aws()
                      .elb()
                      .describeTargetGroupAttributes(
                          it -> it.targetGroupArn(group.targetGroupArn()))
                      .attributes(),
                  TargetGroupAttribute::key,
                  TargetGroupAttribute::value);
          attributes.keySet().retainAll(ATTRIBUTES.keySet());
          State state =
              new State(Unset.text(group.vpcId()), Unset.number(group.port()), attributes);
          return Found.named(this, group.targetGroupName(), group.targetGroupArn(), state, tags)
              .with(Kinds.VPC, group.vpcId());
        });
  }

  @Override
  public String create(Account account, Order<State> order) {
    return account
        .aws()
        .elb()
        .createTargetGroup(
            it ->
                it.name(order.name())
                    .vpcId(order.state().vpc())
                    .protocol(ProtocolEnum.TCP)
                    .port(order.state().port())
                    .targetType(TargetTypeEnum.INSTANCE)
                    .healthCheckProtocol(ProtocolEnum.TCP)
                    .healthCheckIntervalSeconds(CHECK_SECONDS)
                    .healthCheckTimeoutSeconds(CHECK_SECONDS / 2)
                    .healthyThresholdCount(CHECKS)
                    .unhealthyThresholdCount(CHECKS)
                    .tags(listed(order.tags())))
        .targetGroups()
        .getFirst()
        .targetGroupArn();
  }

  @Override
  public void update(Account account, Found<State> found, State wanted) {
    List<TargetGroupAttribute> attributes =
        Tags.write(
            wanted.attributes(),
            (key, value) -> TargetGroupAttribute.builder().key(key).value(value).build());
    account
        .aws()
        .elb()
        .modifyTargetGroupAttributes(it -> it.targetGroupArn(found.id()).attributes(attributes));
  }

  @Override
  public void delete(Account account, Found<State> found) {
    account.aws().elb().deleteTargetGroup(it -> it.targetGroupArn(found.id()));
  }

  @Override
  public List<String> blockers(Survey survey, Found<State> found) {
    return survey
        .aws()
        .elb()
        .describeTargetGroups(it -> it.targetGroupArns(found.id()))
        .targetGroups()
        .stream()
        .flatMap(it -> it.loadBalancerArns().stream())
        .map(arn -> arn.replaceAll(".*/([^/]+)/[^/]+", "$1"))
        .filter(name -> Balancers.exists(survey.aws(), name))
        .map(name -> "the load balancer " + name)
        .toList();
  }
}
