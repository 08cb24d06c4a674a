package dev.slipway.core.text;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ProseTest {
  @Test
  void listsAreBounded() {
    assertThat(Prose.list(List.of())).isEqualTo("none");
    assertThat(Prose.list(List.of(1, 2, 3))).isEqualTo("1, 2 and 3");
    assertThat(Prose.list(List.of(1, 2, 3, 4, 5, 6, 7, 8)))
        .isEqualTo("1, 2, 3, 4, 5, 6 and 2 more");
  }

  @Test
  void countsAndSpansReadWell() {
    assertThat(Prose.count(1, "pod") + ", " + Prose.count(0, "pod")).isEqualTo("1 pod, 0 pods");
    assertThat(Stream.of(-119, 120, 7200, 172_800).map(Duration::ofSeconds).map(Prose::span))
        .containsExactly("119 s", "2 minutes", "2 hours", "2 days");
  }

  @Test
  void aQuoteIsOneLineOfWholeCharacters() {
    assertThat(Prose.quote(" a\n\tb ")).isEqualTo("\"a b\"");
    assertThat(Prose.quote("😀".repeat(301))).isEqualTo('"' + "😀".repeat(300) + "...\"");
  }

  @Test
  void aShellWordStaysOneWord() {
    assertThat(Stream.of("pod/web-0", "", "it's $(x)").map(Prose::shell))
        .containsExactly("pod/web-0", "''", "'it'\\''s $(x)'");
  }
}
