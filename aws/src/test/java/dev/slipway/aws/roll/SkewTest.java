package dev.slipway.aws.roll;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.aws.spec.GroupRole;
import dev.slipway.cluster.spec.Version;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SkewTest {
  private static Version version(String text) {
    return Version.parse(text).orElseThrow();
  }

  @ParameterizedTest
  @CsvSource({
    // wanted, applied, control plane, whether it is up, worker, verdict
    "1.34.1, 1.33.4, 1.33.4, true, 1.33.4, fine",
    "1.34.1, 1.34.3, 1.34.3, true, 1.34.3, fine",
    "1.35.0, 1.33.4, 1.33.4, true, 1.33.4, version-skew",
    "1.35.0, 1.34.1, 1.33.4, true, 1.33.4, version-skew",
    "1.35.0, 1.34.1, 1.34.1, true, 1.32.0, fine",
    "1.35.0, 1.34.1, 1.34.1, true, 1.31.0, version-skew",
    "1.27.0, 1.26.1, 1.26.1, true, 1.24.0, version-skew",
    "1.33.4, 1.34.1, 1.34.1, true, 1.33.4, version-downgrade",
    "1.33.4, 1.34.1, 1.34.1, false, 1.33.4, version-downgrade unless accepted",
    "1.33.4, 1.34.1, 1.33.4, true, 1.33.4, version-downgrade unless accepted"
  })
  void judges(
      String wanted, String applied, String server, boolean up, String worker, String verdict) {
    List<Skew.Running> instances =
        List.of(
            new Skew.Running("i-1", GroupRole.CONTROL_PLANE, version(server), up),
            new Skew.Running("i-2", GroupRole.NODE, version(worker), true));

    assertThat(
            Skew.of(version(wanted), version(applied), instances)
                .map(it -> it.code() + (it.judgement() ? " unless accepted" : ""))
                .orElse("fine"))
        .isEqualTo(verdict);
  }
}
