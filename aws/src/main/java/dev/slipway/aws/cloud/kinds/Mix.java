package dev.slipway.aws.cloud.kinds;

import dev.slipway.core.text.Prose;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.autoscaling.model.InstancesDistribution;
import software.amazon.awssdk.services.autoscaling.model.LaunchTemplateOverrides;
import software.amazon.awssdk.services.autoscaling.model.LaunchTemplateSpecification;
import software.amazon.awssdk.services.autoscaling.model.MixedInstancesPolicy;

/**
 * A group's instance types, on demand and spot, with AWS's defaults filled in.
 *
 * @param types in order of preference; none for a group of its template's one type
 * @param pools 0 where the strategy has no use for them
 */
public record Mix(
    List<String> types,
    int onDemandBase,
    int onDemandPercent,
    String onDemandStrategy,
    String spotStrategy,
    int pools,
    String maxPrice) {
  public static final Mix NONE = new Mix(List.of(), 0, 0, "", "", 0, "");

  private static final String CHEAPEST = "lowest-price";

  public Mix {
    onDemandStrategy = onDemandStrategy.isEmpty() ? "prioritized" : onDemandStrategy;
    spotStrategy = spotStrategy.isEmpty() ? CHEAPEST : spotStrategy;
    pools = !spotStrategy.equals(CHEAPEST) ? 0 : pools == 0 ? 2 : pools;
    maxPrice =
        maxPrice.isEmpty() ? "" : new BigDecimal(maxPrice).stripTrailingZeros().toPlainString();
  }

  static Mix of(MixedInstancesPolicy policy) {
    InstancesDistribution shares = policy.instancesDistribution();
    return new Mix(
        policy.launchTemplate().overrides().stream()
            .map(it -> Unset.text(it.instanceType()))
            .toList(),
        Unset.number(shares.onDemandBaseCapacity()),
        Unset.number(shares.onDemandPercentageAboveBaseCapacity()),
        Unset.text(shares.onDemandAllocationStrategy()),
        Unset.text(shares.spotAllocationStrategy()),
        Unset.number(shares.spotInstancePools()),
        Unset.text(shares.spotMaxPrice()));
  }

  /** A group takes either this or the {@link #policy}. */
  @Nullable LaunchTemplateSpecification plain(String template) {
    return types.isEmpty() ? specification(template) : null;
  }

  @Nullable MixedInstancesPolicy policy(String template) {
    if (types.isEmpty()) {
      return null;
    }
    return MixedInstancesPolicy.builder()
        .launchTemplate(
            it ->
                it.launchTemplateSpecification(specification(template))
                    .overrides(
                        types.stream()
                            .map(
                                type ->
                                    LaunchTemplateOverrides.builder().instanceType(type).build())
                            .toList()))
        .instancesDistribution(
            it ->
                it.onDemandBaseCapacity(onDemandBase)
                    .onDemandPercentageAboveBaseCapacity(onDemandPercent)
                    .onDemandAllocationStrategy(onDemandStrategy)
                    .spotAllocationStrategy(spotStrategy)
                    .spotInstancePools(Unset.orNull(pools))
                    .spotMaxPrice(maxPrice))
        .build();
  }

  private static LaunchTemplateSpecification specification(String template) {
    return LaunchTemplateSpecification.builder()
        .launchTemplateId(template)
        .version(Templates.VERSION)
        .build();
  }

  @Override
  public String toString() {
    return types.isEmpty()
        ? ""
        : "%s; %d and then %d%% on demand (%s), the rest spot (%s%s%s)"
            .formatted(
                String.join(", ", types),
                onDemandBase,
                onDemandPercent,
                onDemandStrategy,
                spotStrategy,
                pools == 0 ? "" : ", " + Prose.count(pools, "pool"),
                maxPrice.isEmpty() ? "" : ", at most $" + maxPrice);
  }
}
