package dev.slipway.hosts.build;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DnsQuestionTest {
  @ParameterizedTest
  @CsvSource({
    "53 77 85 00 00 01 00 01 00 00 00 00 0a, true",
    "53 77 85 03 00 01 00 00 00 01 00 00 0a, false",
    "53 77 85 00 00 01 00 00 00 01 00 00 0a, false",
    "53 77 01 00 00 01 00 01 00 00 00 00 0a, false",
    "'', false"
  })
  void onlyAnAnswerWithARecordAndNoErrorCounts(String output, boolean answered) {
    assertThat(DnsQuestion.isAnswered(output)).isEqualTo(answered);
  }
}
