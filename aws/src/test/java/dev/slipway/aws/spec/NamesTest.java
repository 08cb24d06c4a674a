package dev.slipway.aws.spec;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class NamesTest {
  @Test
  void namesTheBalancerAsKopsDoes() {
    assertThat(new Names("minimal.example.com").apiBalancer())
        .isEqualTo("api-minimal-example-com-gecgf7");
  }

  @Property(seed = "5", tries = 300)
  void namesFitAndTellApartClustersThatDifferOnlyAtTheEnd(
      @ForAll @IntRange(min = 1, max = 98) int length, @ForAll long seed) {
    Random random = new Random(seed);
    String start =
        random
            .ints(length, 0, 5)
            .mapToObj(i -> List.of("a", "b", "7", "-", ".").get(i))
            .collect(Collectors.joining());
    Names names = new Names("a" + start + "x");

    assertThat(List.of(names.apiBalancer(), names.apiTargetGroup(), names.bastionBalancer()))
        .allMatch(name -> name.matches("[a-z][a-z0-9-]{0,30}[a-z0-9]"));
    assertThat(
            List.of(
                names.role(GroupRole.NODE),
                names.serviceAccountRole("team-*", start),
                names.eventRule("SpotInterruption")))
        .allMatch(name -> name.matches("[\\w.-]{1,64}"));
    assertThat(names.terminationQueue()).matches("[\\w-]{1,80}");
    assertThat(all(names))
        .doesNotHaveDuplicates()
        .doesNotContainAnyElementsOf(all(new Names("a" + start + "y")));
  }

  private static List<String> all(Names names) {
    return List.of(
        names.apiBalancer(),
        names.apiTargetGroup(),
        names.bastionBalancer(),
        names.role(GroupRole.NODE),
        names.role(GroupRole.CONTROL_PLANE),
        names.eventRule("A"),
        names.terminationQueue());
  }
}
