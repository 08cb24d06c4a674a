package dev.slipway.aws.cloud.kinds;

import dev.slipway.aws.cloud.resource.Account;
import dev.slipway.aws.cloud.resource.Fields;
import dev.slipway.aws.cloud.resource.Found;
import dev.slipway.aws.cloud.resource.Kind;
import dev.slipway.aws.cloud.resource.Mark;
import dev.slipway.aws.cloud.resource.Order;
import dev.slipway.aws.cloud.resource.Survey;
import dev.slipway.aws.cloud.resource.Trait;
import dev.slipway.aws.cloud.resource.Unshown;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import software.amazon.awssdk.services.autoscaling.AutoScalingClient;
import software.amazon.awssdk.services.autoscaling.model.AutoScalingGroup;
import software.amazon.awssdk.services.autoscaling.model.LaunchTemplateSpecification;
import software.amazon.awssdk.services.autoscaling.model.LifecycleHook;
import software.amazon.awssdk.services.autoscaling.model.MixedInstancesPolicy;
import software.amazon.awssdk.services.autoscaling.model.SuspendedProcess;
import software.amazon.awssdk.services.autoscaling.model.Tag;
import software.amazon.awssdk.services.autoscaling.model.TagDescription;
import software.amazon.awssdk.services.autoscaling.model.UpdateAutoScalingGroupRequest;

/**
 * Auto scaling groups. The desired capacity is never set, since an autoscaler may own it: AWS
 * starts it at the minimum, and keeps it within the bounds.
 */
public final class Groups extends Kind<Groups.State> {
  public static final Groups KIND = new Groups();

  /** Holds the instances' lifetime, for an endpoint that takes the setting and does not tell it. */
  private static final String LIFETIME_TAG = "slipway.dev/lifetime";

  private static final String HOOK_ENDING = "-NTHLifecycleHook";
  private static final int DRAIN_SECONDS = 300;

  /**
   * One group.
   *
   * @param drainHook the name of the hook that holds an instance back until it is drained, or ""
   * @param described the group as found
   */
  public record State(
      String template,
      int min,
      int max,
      List<String> subnets,
      Mix mix,
      List<String> targetGroups,
      List<String> classicBalancers,
      List<String> suspended,
      boolean protectsInstances,
      boolean capacityRebalance,
      int maxLifetimeSeconds,
      String drainHook,
      @Unshown AutoScalingGroup described) {}

  private Groups() {
    super("auto scaling group", Set.of(), Trait.LINGERS);
  }

  /** Another tool's group may have one of our names without any of the cluster's tags. */
  @Override
  public List<Found<State>> find(Survey survey) {
    AutoScalingClient scaling = survey.aws().autoScaling();
    List<AutoScalingGroup> groups =
        scaling
            .describeAutoScalingGroupsPaginator(it -> it.maxRecords(100))
            .autoScalingGroups()
            .stream()
            .filter(it -> it.autoScalingGroupName().endsWith("." + survey.names().cluster()))
            .filter(it -> survey.asksFor(key(it.autoScalingGroupName())))
            .toList();
    return Survey.each(groups, group -> found(scaling, group));
  }

  private Found<State> found(AutoScalingClient scaling, AutoScalingGroup group) {
    String name = group.autoScalingGroupName();
    MixedInstancesPolicy mixed = group.mixedInstancesPolicy();
    LaunchTemplateSpecification template =
        mixed == null
            ? group.launchTemplate()
            : mixed.launchTemplate().launchTemplateSpecification();
    State state =
        new State(
            template == null ? "" : template.launchTemplateId(),
            group.minSize(),
            group.maxSize(),
            List.of(Unset.text(group.vpcZoneIdentifier()).split(",")),
            mixed == null ? Mix.NONE : Mix.of(mixed),
            group.targetGroupARNs(),
            group.loadBalancerNames(),
            group.suspendedProcesses().stream().map(SuspendedProcess::processName).toList(),
            Unset.flag(group.newInstancesProtectedFromScaleIn()),
            Unset.flag(group.capacityRebalance()),
            lifetime(group),
            group.status() == null ? drainHook(scaling, name) : "",
            group);
    return Found.named(
        this,
        name,
        name,
        state,
        Tags.read(group.tags(), TagDescription::key, TagDescription::value));
  }

  /** The tags that a group with this lifetime has beside those of its instances. */
  public static Map<String, String> tagsOf(int lifetimeSeconds) {
    return lifetimeSeconds == 0 ? Map.of() : Map.of(LIFETIME_TAG, String.valueOf(lifetimeSeconds));
  }

  private static int lifetime(AutoScalingGroup group) {
    return Optional.ofNullable(group.maxInstanceLifetime())
        .or(
            () ->
                group.tags().stream()
                    .filter(it -> it.key().equals(LIFETIME_TAG) && it.value().matches("\\d{1,9}"))
                    .map(it -> Integer.valueOf(it.value()))
                    .findFirst())
        .orElse(0);
  }

  private static String drainHook(AutoScalingClient scaling, String group) {
    return scaling
        .describeLifecycleHooks(it -> it.autoScalingGroupName(group))
        .lifecycleHooks()
        .stream()
        .map(LifecycleHook::lifecycleHookName)
        .filter(name -> name.endsWith(HOOK_ENDING))
        .findFirst()
        .orElse("");
  }

  @Override
  public String create(Account account, Order<State> order) {
    State state = order.state();
    account
        .aws()
        .autoScaling()
        .createAutoScalingGroup(
            it ->
                it.autoScalingGroupName(order.name())
                    .launchTemplate(state.mix().plain(state.template()))
                    .mixedInstancesPolicy(state.mix().policy(state.template()))
                    .minSize(state.min())
                    .maxSize(state.max())
                    .vpcZoneIdentifier(String.join(",", state.subnets()))
                    .targetGroupARNs(state.targetGroups().isEmpty() ? null : state.targetGroups())
                    .loadBalancerNames(
                        state.classicBalancers().isEmpty() ? null : state.classicBalancers())
                    .newInstancesProtectedFromScaleIn(state.protectsInstances())
                    .capacityRebalance(state.capacityRebalance())
                    .maxInstanceLifetime(Unset.orNull(state.maxLifetimeSeconds()))
                    .tags(listed(order.name(), order.tags())));
    return order.name();
  }

  /** A lower maximum ends instances. */
  @Override
  public boolean destroys(Found<State> found, State wanted) {
    State before = found.state();
    return wanted.max() < before.described().desiredCapacity()
        || !wanted.targetGroups().containsAll(before.targetGroups())
        || !wanted.classicBalancers().containsAll(before.classicBalancers());
  }

  @Override
  public void update(Account account, Found<State> found, State wanted) {
    AutoScalingClient scaling = account.aws().autoScaling();
    String name = found.name();
    State before = found.state();
    if (!settings(name, before).equals(settings(name, wanted))) {
      scaling.updateAutoScalingGroup(settings(name, wanted));
    }
    change(
        before.targetGroups(),
        wanted.targetGroups(),
        arns ->
            scaling.attachLoadBalancerTargetGroups(
                it -> it.autoScalingGroupName(name).targetGroupARNs(arns)),
        arns ->
            scaling.detachLoadBalancerTargetGroups(
                it -> it.autoScalingGroupName(name).targetGroupARNs(arns)));
    change(
        before.classicBalancers(),
        wanted.classicBalancers(),
        names ->
            scaling.attachLoadBalancers(
                it -> it.autoScalingGroupName(name).loadBalancerNames(names)),
        names ->
            scaling.detachLoadBalancers(
                it -> it.autoScalingGroupName(name).loadBalancerNames(names)));
    change(
        before.suspended(),
        wanted.suspended(),
        names ->
            scaling.suspendProcesses(it -> it.autoScalingGroupName(name).scalingProcesses(names)),
        names ->
            scaling.resumeProcesses(it -> it.autoScalingGroupName(name).scalingProcesses(names)));
    if (wanted.drainHook().isEmpty() && !before.drainHook().isEmpty()) {
      scaling.deleteLifecycleHook(
          it -> it.autoScalingGroupName(name).lifecycleHookName(before.drainHook()));
    } else if (!wanted.drainHook().equals(before.drainHook())) {
      scaling.putLifecycleHook(
          it ->
              it.autoScalingGroupName(name)
                  .lifecycleHookName(wanted.drainHook())
                  .lifecycleTransition("autoscaling:EC2_INSTANCE_TERMINATING")
                  .defaultResult("CONTINUE")
                  .heartbeatTimeout(DRAIN_SECONDS));
    }
  }

  private static UpdateAutoScalingGroupRequest settings(String name, State state) {
    return UpdateAutoScalingGroupRequest.builder()
        .autoScalingGroupName(name)
        .launchTemplate(state.mix().plain(state.template()))
        .mixedInstancesPolicy(state.mix().policy(state.template()))
        .minSize(state.min())
        .maxSize(state.max())
        .vpcZoneIdentifier(String.join(",", new TreeSet<>(state.subnets())))
        .newInstancesProtectedFromScaleIn(state.protectsInstances())
        .capacityRebalance(state.capacityRebalance())
        .maxInstanceLifetime(state.maxLifetimeSeconds())
        .build();
  }

  private static void change(
      List<String> before,
      List<String> after,
      Consumer<List<String>> add,
      Consumer<List<String>> remove) {
    Optional.of(Fields.without(after, before)).filter(it -> !it.isEmpty()).ifPresent(add);
    Optional.of(Fields.without(before, after)).filter(it -> !it.isEmpty()).ifPresent(remove);
  }

  @Override
  public void tag(Account account, Found<State> found, Map<String, String> tags) {
    account.aws().autoScaling().createOrUpdateTags(it -> it.tags(listed(found.name(), tags)));
  }

  @Override
  public void untag(Account account, Found<State> found, Set<String> keys) {
    Map<String, String> tags = new TreeMap<>(found.tags());
    tags.keySet().retainAll(keys);
    account.aws().autoScaling().deleteTags(it -> it.tags(listed(found.name(), tags)));
  }

  private static List<Tag> listed(String group, Map<String, String> tags) {
    return Tags.write(
        tags,
        (key, value) ->
            Tag.builder()
                .resourceType("auto-scaling-group")
                .resourceId(group)
                .key(key)
                .value(value)
                .propagateAtLaunch(onInstances(key))
                .build());
  }

  /**
   * The autoscaler reads its tags from the group, and a change of them should replace no instance.
   */
  public static boolean onInstances(String tag) {
    return !tag.startsWith("k8s.io/cluster-autoscaler/")
        && !Mark.isOwn(tag)
        && !tag.equals(LIFETIME_TAG);
  }

  @Override
  public void delete(Account account, Found<State> found) {
    if (found.state().described().status() == null) {
      account
          .aws()
          .autoScaling()
          .deleteAutoScalingGroup(it -> it.autoScalingGroupName(found.name()).forceDelete(true));
    }
  }
}
