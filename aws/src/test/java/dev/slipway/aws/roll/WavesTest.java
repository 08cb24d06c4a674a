package dev.slipway.aws.roll;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class WavesTest {
  private static List<Waves.Outgoing> outgoing(int attached, int detached, int idle) {
    List<Waves.Outgoing> all = new ArrayList<>();
    IntStream.range(0, attached).forEach(i -> all.add(new Waves.Outgoing("a" + i, true, false)));
    IntStream.range(0, detached).forEach(i -> all.add(new Waves.Outgoing("d" + i, true, true)));
    IntStream.range(0, idle).forEach(i -> all.add(new Waves.Outgoing("i" + i, false, false)));
    return all;
  }

  private static List<String> told(List<Wave> waves) {
    return waves.stream()
        .map(wave -> wave.action() + " " + String.join(" ", wave.instances()))
        .toList();
  }

  @Test
  void aSpareComesFirstAndGoesLast() {
    assertThat(told(Waves.plan("g", outgoing(3, 0, 0), new Waves.Pace(1, 0), false)))
        .containsExactly("SURGE a2", "RETIRE a0", "RETIRE a1", "RETIRE a2");
  }

  @Test
  void theSpareOfAnInterruptedRollIsUsed() {
    assertThat(told(Waves.plan("g", outgoing(2, 1, 0), new Waves.Pace(1, 1), true)))
        .containsExactly("RETIRE a0 a1", "RETIRE d0");
  }

  @Test
  void whatServesNothingGoesFirst() {
    assertThat(told(Waves.plan("g", outgoing(2, 0, 1), Waves.Pace.ONE_BY_ONE, false)))
        .containsExactly("RETIRE i0", "RETIRE a0", "RETIRE a1");
  }

  @Property(seed = "7", tries = 500)
  void staysWithinItsLimitsAndRetiresEachOnce(
      @ForAll @IntRange(max = 9) int attached,
      @ForAll @IntRange(max = 3) int detached,
      @ForAll @IntRange(max = 3) int idle,
      @ForAll @IntRange(max = 4) int surge,
      @ForAll @IntRange(max = 4) int mayMiss,
      @ForAll boolean proven) {
    int unavailable = surge == 0 ? Math.max(1, mayMiss) : mayMiss;
    List<Waves.Outgoing> outgoing = outgoing(attached, detached, idle);
    Set<String> spares = new HashSet<>();
    outgoing.stream().filter(Waves.Outgoing::detached).forEach(it -> spares.add(it.id()));
    List<String> retired = new ArrayList<>();
    boolean launched = proven;

    for (Wave wave : Waves.plan("g", outgoing, new Waves.Pace(surge, unavailable), proven)) {
      assertThat(wave.instances()).isNotEmpty().hasSizeLessThanOrEqualTo(launched ? 99 : 1);
      launched |= !spares.containsAll(wave.instances());
      if (wave.action() == Wave.Action.SURGE) {
        spares.addAll(wave.instances());
        assertThat(spares).hasSizeLessThanOrEqualTo(surge);
      } else {
        long serving = wave.instances().stream().filter(id -> !id.startsWith("i")).count();
        assertThat(serving - spares.size()).isLessThanOrEqualTo(unavailable);
        wave.instances().forEach(spares::remove);
        retired.addAll(wave.instances());
      }
    }

    assertThat(retired)
        .containsExactlyInAnyOrderElementsOf(outgoing.stream().map(Waves.Outgoing::id).toList());
  }
}
