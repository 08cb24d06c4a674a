package dev.slipway.fleet.policy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.fleet.api.common.LabelSelector;
import dev.slipway.fleet.api.policy.OverridePolicy;
import dev.slipway.fleet.api.policy.PropagationPolicy;
import dev.slipway.fleet.api.policy.ResourceSelector;
import dev.slipway.fleet.claim.Claims;
import dev.slipway.fleet.override.Overrides;
import dev.slipway.fleet.template.Selections;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

class SelectorIndexTest {
  private static final int CHANGES = 1500;

  @Test
  void theClaimIsThatAmongAllPoliciesAfterEveryChange() {
    Random random = new Random(1);
    SelectorIndex<PropagationPolicy> index =
        new SelectorIndex<>(it -> it.spec().resourceSelectors());
    Map<Key, PropagationPolicy> all = new TreeMap<>();
    int claimed = 0;
    for (int change = 0; change < CHANGES; change++) {
      KubeObject object = Selections.policy(random, 1);
      PropagationPolicy policy = random.nextInt(3) == 0 ? null : PropagationPolicy.of(object);
      all.compute(object.key(), (_, _) -> policy);
      index.update(object.key(), policy);

      KubeObject template = Selections.template(random);
      Optional<String> holder = Optional.of(Selections.policy(random, 1).uid());
      var expected = Claims.choose(template, List.copyOf(all.values()), holder);
      assertThat(Claims.choose(template, index.mayChoose(template), holder))
          .as("change %d", change)
          .isEqualTo(expected);
      claimed += expected.isPresent() ? 1 : 0;
    }
    assertThat(claimed).as("both outcomes are tried").isBetween(CHANGES / 10, CHANGES - 10);
  }

  @Test
  void theOverridesAreThoseAmongAllPoliciesAfterEveryChange() {
    Random random = new Random(2);
    SelectorIndex<OverridePolicy> index = new SelectorIndex<>(it -> it.spec().resourceSelectors());
    Map<Key, OverridePolicy> all = new TreeMap<>();
    for (int change = 0; change < CHANGES; change++) {
      KubeObject object = Selections.policy(random, 0);
      OverridePolicy policy = random.nextInt(3) == 0 ? null : OverridePolicy.of(object);
      all.compute(object.key(), (_, _) -> policy);
      index.update(object.key(), policy);

      KubeObject template = Selections.template(random);
      assertThat(Overrides.matching(template, index.mayChoose(template)))
          .as("change %d", change)
          .isEqualTo(Overrides.matching(template, List.copyOf(all.values())));
    }
  }

  @Test
  void aLabelThatAllPoliciesDemandDoesNotMakeThemAllCandidates() {
    SelectorIndex<ResourceSelector> index = new SelectorIndex<>(List::of);
    for (int team = 0; team < 1000; team++) {
      LabelSelector labels =
          new LabelSelector(new TreeMap<>(Map.of("env", "prod", "team", "t" + team)), List.of());
      index.update(
          new Key("shop", "p" + team),
          new ResourceSelector("apps/v1", "Deployment", "", "", labels));
    }
    ObjectNode template = Resource.DEPLOYMENTS.blank(new Key("shop", "web"));
    template.withObject("/metadata/labels").put("env", "prod").put("team", "t500");

    assertThat(index.mayChoose(new KubeObject(template)))
        .hasSizeLessThanOrEqualTo(2)
        .anyMatch(selector -> selector.labelSelector().matchLabels().containsValue("t500"));
  }
}
