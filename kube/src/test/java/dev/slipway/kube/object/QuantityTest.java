package dev.slipway.kube.object;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import java.math.BigDecimal;
import java.math.BigInteger;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class QuantityTest {
  /** A sign keeps a text off the quick way for usual ones. */
  @Property(seed = "1")
  void aPlusSignChangesNothing(
      @ForAll @Chars({'0', '1', '9'}) @StringLength(max = 22) String digits,
      @ForAll @Chars({'m', 'K', 'M', 'G', 'i', 'e', '.'}) @StringLength(max = 2) String unit) {
    assertThat(Quantity.parse(digits + unit)).isEqualTo(Quantity.parse("+" + digits + unit));
  }

  @ParameterizedTest
  @CsvSource({
    "500m, 0.5",
    "2, 2",
    "+.5, 0.5",
    "5., 5",
    "1k, 1000",
    "1Ki, 1024",
    "1.5Gi, 1610612736",
    "1e3, 1000",
    "1E3, 1000",
    "1E, 1e18",
    "12e-1, 1.2",
    "100n, 1e-7",
    "-3u, -3e-6"
  })
  void readsEverySpelling(String text, BigDecimal amount) {
    assertThat(Quantity.parse(text).orElseThrow()).isEqualByComparingTo(amount);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"", ".", "m", "1K", "1ki", "1 Gi", "1GiB", "1e", "1e3m", "1e999999999", "0x10"})
  void refusesAnythingElse(String text) {
    assertThat(Quantity.parse(text)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "0, 0",
    "0.5, 500m",
    "1e-7, 1m",
    "24, 24",
    "1000, 1000",
    "1536, 1536",
    "34359738368, 32Gi",
    "-2048, -2Ki"
  })
  void writesTheUsualSpelling(BigDecimal amount, String text) {
    assertThat(Quantity.format(amount)).isEqualTo(text);
  }

  @Property(seed = "1")
  void whatIsWrittenReadsBack(@ForAll long thousandths, @ForAll @IntRange(max = 40) int doublings) {
    BigDecimal amount = new BigDecimal(BigInteger.valueOf(thousandths).shiftLeft(doublings), 3);
    assertThat(Quantity.parse(Quantity.format(amount)).orElseThrow()).isEqualByComparingTo(amount);
  }

  @Property(seed = "1")
  void noTextMakesItThrow(
      @ForAll @Chars({'0', '9', '.', '-', '+', 'e', 'E', 'K', 'i', 'm'}) @StringLength(max = 6)
          String text) {
    assertThatCode(() -> Quantity.parse(text).map(Quantity::format)).doesNotThrowAnyException();
  }
}
