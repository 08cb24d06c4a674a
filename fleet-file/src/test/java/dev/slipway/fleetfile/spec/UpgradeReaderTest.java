package dev.slipway.fleetfile.spec;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.core.finding.Finding;
import dev.slipway.core.yaml.Yaml;
import dev.slipway.fleet.maintenance.UpgradeSpec;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UpgradeReaderTest {
  private final List<Finding> findings = new ArrayList<>();

  private UpgradeSpec read(String upgrade) {
    String text =
        """
        apiVersion: slipway.dev/v1alpha1
        kind: Fleet
        metadata: {name: shop}
        spec:
          members: [{name: east, labels: {region: eu}}, {name: west}, {name: old, context: old}]
          upgrade: %s
        """
            .formatted(upgrade);
    return FleetReader.read(Yaml.read("fleet.yaml", text).getFirst(), Map.of(), findings::add)
        .upgrade();
  }

  @Test
  void stagesKeepTheirOrder() {
    assertThat(read("{}")).isEqualTo(UpgradeSpec.USUAL);
    assertThat(
            read(
                "{timeout: 1h30m, stages: [{name: canary, members: [west]}, {name: eu, matchLabels: {region: eu}}]}"))
        .isEqualTo(
            new UpgradeSpec(
                List.of(
                    new UpgradeSpec.Selection("canary", List.of("west"), Map.of()),
                    new UpgradeSpec.Selection("eu", List.of(), Map.of("region", "eu"))),
                Duration.ofMinutes(90)));
    assertThat(findings).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {timeout: 15}                                                       | bad-value
          {timeout: 0s}                                                       | bad-value
          {stages: [{members: [west]}]}                                       | name-missing
          {stages: [{name: a}]}                                               | stage-empty
          {stages: [{name: a, members: [], matchLabels: {}}]}                 | stage-empty
          {stages: [{name: a, members: [wets]}]}                              | member-unknown
          {stages: [{name: a, members: [old]}]}                               | member-not-upgraded
          {stages: [{name: a, matchLabels: {region: us}}]}                    | stage-matches-nothing
          {stages: [{name: a, members: [west]}, {name: a, members: [east]}]}  | duplicate-stage
          {stages: [{name: a, members: [west]}, {name: b, members: [west]}]}  | member-in-two-stages
          """)
  void aMistakeIsReportedWithItsLine(String upgrade, String code) {
    read(upgrade);
    assertThat(findings)
        .singleElement()
        .satisfies(
            finding -> {
              assertThat(finding.code()).isEqualTo(code);
              assertThat(finding.position().line()).isEqualTo(6);
            });
  }
}
