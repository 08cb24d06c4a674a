package dev.slipway.kube.object;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.core.yaml.Yaml;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

class ConditionTest {
  private static final Instant THEN = Instant.parse("2030-01-01T00:00:00.7Z");
  private static final Instant NOW = THEN.plusSeconds(60);

  @Test
  void aTimeMovesOnlyWithItsStatusAndOtherTypesStay() {
    List<Condition> old =
        Condition.merge(
            List.of(),
            Stream.of("A", "B", "C").map(type -> Condition.of(type, true, "Old", "")).toList(),
            THEN);
    assertThat(
            Condition.merge(
                old,
                List.of(Condition.of("B", false, "New", ""), Condition.of("A", true, "New", "")),
                NOW))
        .containsExactly(
            new Condition("A", "True", "New", "", "2030-01-01T00:00:00Z"),
            new Condition("B", "False", "New", "", "2030-01-01T00:01:00Z"),
            new Condition("C", "True", "Old", "", "2030-01-01T00:00:00Z"));
  }

  @Test
  void isFoundInAnObjectWhateverItLacksOrAdds() {
    KubeObject pod =
        new KubeObject(
            (ObjectNode)
                Yaml.parse(
                    "status: {conditions: [{type: Ready, status: Unknown, lastProbeTime: null}]}"));
    assertThat(Condition.find(pod, "Ready"))
        .contains(new Condition("Ready", "Unknown", "", "", ""));
    assertThat(Condition.find(pod, "Other")).isEmpty();
  }

  @Property(seed = "1", tries = 200)
  void mergingTheSameAgainChangesNothing(
      @ForAll("conditions") List<Condition> old, @ForAll("conditions") List<Condition> fresh) {
    List<Condition> once = Condition.merge(old, fresh, THEN);
    assertThat(Condition.merge(once, fresh, NOW)).isEqualTo(once);
  }

  @Provide
  Arbitrary<List<Condition>> conditions() {
    return Combinators.combine(Arbitraries.of("A", "B", "C"), Arbitraries.of(true, false))
        .as((type, holds) -> Condition.of(type, holds, "", ""))
        .list()
        .ofMaxSize(3)
        .uniqueElements(Condition::type);
  }
}
