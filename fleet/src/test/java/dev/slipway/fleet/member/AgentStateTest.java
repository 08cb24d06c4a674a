package dev.slipway.fleet.member;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class AgentStateTest {
  private static final String SAMPLE =
      """
      {"version": 1, "attempt": "a", "holder": "pod", "at": "1970-01-01T00:00:00Z", "problem": {"code": "c", "message": "m", "fix": "f"}}
      """;

  @Test
  void theStoredFormIsReadAndAnyOtherIsNone() {
    assertThat(AgentState.parse(SAMPLE))
        .contains(
            new AgentState(1, "a", "pod", new AgentState.Problem("c", "m", "f"), Instant.EPOCH));
    assertThat(List.of("", "{", SAMPLE.replace(": 1,", ": 2,")))
        .allSatisfy(text -> assertThat(AgentState.parse(text)).isEmpty());
  }
}
