package dev.slipway.hosts.upgrade;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.cluster.spec.Version;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AdvanceTest {
  @ParameterizedTest
  @CsvSource({
    "'', false, false, false",
    "1.34.3, false, false, false",
    "1.34.3, true, false, false",
    "1.33.4, false, true, false",
    "1.33.4, true, true, true",
    "1.33.4 1.34.3, false, true, true",
    "1.32.3 1.33.4, false, true, true"
  })
  void anUpgradeIsDueWhileAnyPartLagsAndBegunOnceTheyDiffer(
      String running, boolean down, boolean due, boolean begun) {
    Version target = new Version(1, 34, 3);
    Set<Version> versions =
        Stream.of(running.split(" "))
            .flatMap(text -> Version.parse(text).stream())
            .collect(Collectors.toSet());
    assertThat(Advance.of(target, versions, down)).isEqualTo(new Advance(target, due, begun));
  }
}
