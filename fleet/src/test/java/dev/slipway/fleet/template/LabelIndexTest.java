package dev.slipway.fleet.template;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.fleet.api.policy.ResourceSelector;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.KubeObject;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class LabelIndexTest {
  @Test
  void aSelectorChoosesWhatItWouldAmongAllTemplatesAfterEveryChange() {
    Random random = new Random(3);
    LabelIndex index = new LabelIndex();
    Map<Key, KubeObject> all = new TreeMap<>();
    int chosen = 0;
    for (int change = 0; change < 3000; change++) {
      KubeObject template = Selections.template(random);
      KubeObject after = random.nextInt(3) == 0 ? null : template;
      all.compute(template.key(), (_, _) -> after);
      index.update(template.key(), after);

      ResourceSelector selector = Selections.selector(random);
      String reach = Selections.namespace(random);
      List<Key> expected =
          all.values().stream()
              .filter(each -> reach.isEmpty() || reach.equals(each.namespace()))
              .filter(each -> selector.match(each) != ResourceSelector.Match.NONE)
              .map(KubeObject::key)
              .toList();
      assertThat(index.chosenBy(selector, reach))
          .as("change %d: %s in '%s'", change, selector, reach)
          .containsExactlyInAnyOrderElementsOf(expected);
      chosen += expected.size();
    }
    assertThat(chosen).isGreaterThan(1000);
  }
}
