package dev.slipway.aws.cloud.kinds;

import dev.slipway.aws.client.Aws;
import dev.slipway.aws.cloud.resource.Account;
import dev.slipway.aws.cloud.resource.Fields;
import dev.slipway.aws.cloud.resource.Found;
import dev.slipway.aws.cloud.resource.Order;
import dev.slipway.aws.cloud.resource.Survey;
import dev.slipway.aws.cloud.resource.Trait;
import dev.slipway.aws.cloud.resource.Unshown;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import software.amazon.awssdk.services.elasticloadbalancingv2.ElasticLoadBalancingV2Client;
import software.amazon.awssdk.services.elasticloadbalancingv2.model.Action;
import software.amazon.awssdk.services.elasticloadbalancingv2.model.ActionTypeEnum;
import software.amazon.awssdk.services.elasticloadbalancingv2.model.AvailabilityZone;
import software.amazon.awssdk.services.elasticloadbalancingv2.model.Listener;
import software.amazon.awssdk.services.elasticloadbalancingv2.model.LoadBalancer;
import software.amazon.awssdk.services.elasticloadbalancingv2.model.LoadBalancerAttribute;
import software.amazon.awssdk.services.elasticloadbalancingv2.model.LoadBalancerSchemeEnum;
import software.amazon.awssdk.services.elasticloadbalancingv2.model.LoadBalancerTypeEnum;
import software.amazon.awssdk.services.elasticloadbalancingv2.model.ProtocolEnum;
import software.amazon.awssdk.services.elasticloadbalancingv2.model.SubnetMapping;

/** Network load balancers, each with its one listener. Listeners on other ports are left alone. */
public final class Balancers extends ElbKind<Balancers.State> {
  public static final Balancers KIND = new Balancers("load balancer");
  public static final Balancers OF_CONTROLLERS =
      new Balancers("Service's load balancer", Trait.MADE_BY_CLUSTER);

  /** The output that is its DNS name. */
  public static final String HOST = "host";

  /** The output that is the hosted zone of that name. */
  public static final String ZONE = "zone";

  public static final String CROSS_ZONE = "load_balancing.cross_zone.enabled";
  public static final String LOG = "access_logs.s3.";

  /** Says which addresses were chosen, since AWS lists those that it picked itself alike. */
  private static final String PINNED_TAG = "slipway.dev/addresses";

  /**
   * One balancer.
   *
   * @param addresses the elastic or private addresses that the file pins, in the order of subnets
   * @param pins those by subnet
   * @param listeners target groups by port
   */
  public record State(
      boolean internal,
      List<String> subnets,
      String addresses,
      @Unshown Map<String, String> pins,
      List<String> securityGroups,
      Map<String, String> attributes,
      Map<Integer, String> listeners) {}

  private Balancers(String word, Trait... traits) {
    super(word, Set.of("internal", "addresses"), traits);
  }

  @Override
  public List<Found<State>> find(Survey survey) {
    return among(
        survey,
        survey.aws().elb().describeLoadBalancersPaginator().loadBalancers().stream(),
        LoadBalancer::loadBalancerName,
        LoadBalancer::loadBalancerArn,
        (balancer, tags) -> found(survey.aws().elb(), balancer, tags));
  }

  static boolean exists(Aws aws, String name) {
    return Account.ifThere(() -> aws.elb().describeLoadBalancers(it -> it.names(name))).isPresent();
  }

  private Found<State> found(
      ElasticLoadBalancingV2Client elb, LoadBalancer balancer, Map<String, String> tags) {
    String arn = balancer.loadBalancerArn();
    Map<Integer, String> listeners = new TreeMap<>();
    for (Listener listener : listeners(elb, arn)) {
      listeners.put(
          Unset.number(listener.port()),
          Unset.text(listener.defaultActions().getFirst().targetGroupArn()));
    }
    State state =
        new State(
            balancer.scheme() == LoadBalancerSchemeEnum.INTERNAL,
            balancer.availabilityZones().stream().map(AvailabilityZone::subnetId).toList(),
            tags.getOrDefault(PINNED_TAG, ""),
            Map.of(),
            balancer.securityGroups(),
            Tags.read(
                elb.describeLoadBalancerAttributes(it -> it.loadBalancerArn(arn)).attributes(),
                LoadBalancerAttribute::key,
                LoadBalancerAttribute::value),
            listeners);
    return Found.named(this, balancer.loadBalancerName(), arn, state, tags)
        .with(HOST, Records.bare(balancer.dnsName()))
        .with(ZONE, balancer.canonicalHostedZoneId())
        .with(Kinds.VPC, balancer.vpcId());
  }

  private static List<Listener> listeners(ElasticLoadBalancingV2Client elb, String arn) {
    return elb.describeListenersPaginator(it -> it.loadBalancerArn(arn)).listeners().stream()
        .toList();
  }

  @Override
  public State lenient(State wanted, State found) {
    Map<String, String> attributes = new TreeMap<>(found.attributes());
    wanted
        .attributes()
        .forEach(
            (key, value) -> {
              if (attributes.containsKey(key) || !List.of("", "false").contains(value)) {
                attributes.put(key, value);
              }
            });
    Map<Integer, String> listeners = new TreeMap<>(found.listeners());
    listeners.putAll(wanted.listeners());
    return new State(
        wanted.internal(),
        wanted.subnets(),
        wanted.addresses(),
        wanted.pins(),
        wanted.securityGroups(),
        attributes,
        listeners);
  }

  @Override
  public String create(Account account, Order<State> order) {
    State state = order.state();
    Map<String, String> tags = new TreeMap<>(order.tags());
    if (!state.addresses().isEmpty()) {
      tags.put(PINNED_TAG, state.addresses());
    }
    return account
        .aws()
        .elb()
        .createLoadBalancer(
            it ->
                it.name(order.name())
                    .type(LoadBalancerTypeEnum.NETWORK)
                    .scheme(
                        state.internal()
                            ? LoadBalancerSchemeEnum.INTERNAL
                            : LoadBalancerSchemeEnum.INTERNET_FACING)
                    .subnetMappings(mappings(state))
                    .securityGroups(state.securityGroups())
                    .tags(listed(tags)))
        .loadBalancers()
        .getFirst()
        .loadBalancerArn();
  }

  private static List<SubnetMapping> mappings(State state) {
    return state.subnets().stream()
        .map(
            subnet -> {
              String pin = Unset.orNull(state.pins().getOrDefault(subnet, ""));
              SubnetMapping.Builder mapping = SubnetMapping.builder().subnetId(subnet);
              return (state.internal()
                      ? mapping.privateIPv4Address(pin)
                      : mapping.allocationId(pin))
                  .build();
            })
        .toList();
  }

  @Override
  public boolean destroys(Found<State> found, State wanted) {
    return !wanted.subnets().containsAll(found.state().subnets());
  }

  @Override
  public void update(Account account, Found<State> found, State wanted) {
    ElasticLoadBalancingV2Client elb = account.aws().elb();
    String arn = found.id();
    State before = found.state();
    if (!Set.copyOf(before.subnets()).equals(Set.copyOf(wanted.subnets()))) {
      elb.setSubnets(it -> it.loadBalancerArn(arn).subnetMappings(mappings(wanted)));
    }
    if (!Set.copyOf(before.securityGroups()).equals(Set.copyOf(wanted.securityGroups()))) {
      elb.setSecurityGroups(it -> it.loadBalancerArn(arn).securityGroups(wanted.securityGroups()));
    }
    List<LoadBalancerAttribute> attributes =
        Fields.without(wanted.attributes().entrySet(), before.attributes().entrySet()).stream()
            .map(
                it -> LoadBalancerAttribute.builder().key(it.getKey()).value(it.getValue()).build())
            .toList();
    if (!attributes.isEmpty()) {
      elb.modifyLoadBalancerAttributes(it -> it.loadBalancerArn(arn).attributes(attributes));
    }
    Fields.without(wanted.listeners().entrySet(), before.listeners().entrySet())
        .forEach(it -> listen(elb, arn, it.getKey(), it.getValue()));
  }

  private static void listen(
      ElasticLoadBalancingV2Client elb, String arn, int port, String targets) {
    Action forward = Action.builder().type(ActionTypeEnum.FORWARD).targetGroupArn(targets).build();
    listeners(elb, arn).stream()
        .filter(it -> it.port() == port)
        .findFirst()
        .ifPresentOrElse(
            listener ->
                elb.modifyListener(
                    it -> it.listenerArn(listener.listenerArn()).defaultActions(forward)),
            () ->
                Account.unlessDone(
                    "DuplicateListener",
                    () ->
                        elb.createListener(
                            it ->
                                it.loadBalancerArn(arn)
                                    .protocol(ProtocolEnum.TCP)
                                    .port(port)
                                    .defaultActions(forward))));
  }

  @Override
  public void delete(Account account, Found<State> found) {
    account.aws().elb().deleteLoadBalancer(it -> it.loadBalancerArn(found.id()));
  }

  @Override
  public List<String> blockers(Survey survey, Found<State> found) {
    return List.of(
        "true".equals(found.state().attributes().get("deletion_protection.enabled"))
            ? "its deletion protection"
            : "a service that uses it, such as a VPC endpoint service");
  }
}
