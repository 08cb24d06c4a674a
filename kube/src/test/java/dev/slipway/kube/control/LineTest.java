package dev.slipway.kube.control;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LineTest {
  private final Line<String> line = new Line<>();

  @Test
  void servesTheHighestRankFirstAndEqualsByArrival() {
    line.add("low", -1, Haste.ROUTINE);
    line.add("first", 0, Haste.ROUTINE);
    line.add("raised", 0, Haste.ROUTINE);
    line.add("second", 0, Haste.ROUTINE);
    line.add("high", 5, Haste.ROUTINE);

    assertThat(line.add("raised", 9, Haste.ROUTINE)).isFalse();
    assertThat(line.above(5)).containsExactly("raised");
    assertThat(Stream.generate(() -> line.take().getKey()).limit(5))
        .containsExactly("raised", "high", "first", "second", "low");
    assertThat(line.isEmpty()).isTrue();
    assertThat(line.above(-2)).isEmpty();
  }

  @Test
  void starvesNoKey() {
    line.add("low", 0, Haste.ROUTINE);

    assertThat(
            Stream.generate(
                    () -> {
                      line.add("busy", 1, Haste.ROUTINE);
                      return line.take().getKey();
                    })
                .limit(8))
        .contains("low");
  }
}
