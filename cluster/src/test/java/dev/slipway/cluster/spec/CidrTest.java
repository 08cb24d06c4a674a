package dev.slipway.cluster.spec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigInteger;
import java.net.InetAddress;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CidrTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "localhost",
        "10",
        "10.1",
        "010.0.0.1",
        "10.0.0.256",
        "10.0.0.1.",
        " 10.0.0.1",
        "10.0.0.1:80",
        "[::1]",
        "fe80::1%1",
        "::ffff:10.0.0.1",
        "1::2::3",
        "1:2:3",
        "12345::"
      })
  void refusesWhatOnlyLenientReadersTakeForAnAddress(String text) {
    assertThat(Cidr.isAddress(text)).isFalse();
    assertThat(Cidr.parse(text + "/8")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"10.0.0.0", "10.0.0.0/", "10.0.0.0/33", "10.0.0.0/08", "10.0.0.0/-1", "::/129"})
  void refusesBadPrefixes(String text) {
    assertThat(Cidr.parse(text)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "10.233.1.5/18, 10.233.0.0/18",
    "0.0.0.0/0, 0.0.0.0/0",
    "FD00:0:0:0:0:0:0:1/108, fd00::/108",
    "0:0:0:0:0:0:0:0/0, ::/0",
    "1:0:0:2:0:0:0:3/128, 1:0:0:2::3/128",
    "1:0:0:2:3:0:0:4/128, 1::2:3:0:0:4/128",
    "1:2:3:4:5:6:7::/128, 1:2:3:4:5:6:7:0/128"
  })
  void printsTheCanonicalForm(String text, String canonical) {
    assertThat(Cidr.parse(text).orElseThrow()).hasToString(canonical);
  }

  @Test
  void countsAddresses() {
    Cidr range = Cidr.parse("10.233.0.0/23").orElseThrow();
    assertThat(range.size()).isEqualTo(512);
    assertThat(range.address(511)).isEqualTo("10.233.1.255");
    assertThat(range.contains("10.233.2.0")).isFalse();
    assertThatThrownBy(() -> range.address(512)).isInstanceOf(IllegalArgumentException.class);
  }

  @Property(seed = "1", tries = 300)
  void readsWhatItPrints(@ForAll("ranges") Cidr range) {
    assertThat(Cidr.parse(range.toString())).contains(range);
    assertThat(range.contains(range.address(0))).isTrue();
    assertThat(new BigInteger(1, InetAddress.ofLiteral(range.address(0)).getAddress()))
        .isEqualTo(range.first());
  }

  @Property(seed = "1", tries = 500)
  void overlapsAsIntervalsDo(@ForAll("ranges") Cidr one, @ForAll("ranges") Cidr other) {
    assertThat(one.overlaps(other))
        .isEqualTo(
            one.isIpv6() == other.isIpv6()
                && one.first().compareTo(other.first().add(other.size())) < 0
                && other.first().compareTo(one.first().add(one.size())) < 0);
  }

  @Property(seed = "1", tries = 500)
  void takesAnyText(@ForAll("nearlyRanges") String text) {
    assertThatCode(() -> Cidr.parse(text)).doesNotThrowAnyException();
  }

  @Provide
  Arbitrary<String> nearlyRanges() {
    return Arbitraries.strings().withChars("019f:./%[ ").ofMaxLength(24);
  }

  @Provide
  Arbitrary<Cidr> ranges() {
    return Arbitraries.of(32, 128)
        .flatMap(
            width ->
                Combinators.combine(
                        Arbitraries.of(0, 0, 1, 0x80, 0xfd).list().ofSize(width / Byte.SIZE),
                        Arbitraries.integers().between(0, width))
                    .as((bytes, length) -> new Cidr(width == 128, number(bytes), length)));
  }

  private static BigInteger number(List<Integer> bytes) {
    return bytes.stream()
        .map(BigInteger::valueOf)
        .reduce(BigInteger.ZERO, (high, low) -> high.shiftLeft(Byte.SIZE).add(low));
  }
}
