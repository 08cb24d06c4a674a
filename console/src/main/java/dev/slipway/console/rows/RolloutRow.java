package dev.slipway.console.rows;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.slipway.core.finding.Finding;
import dev.slipway.fleet.api.cluster.Cluster;
import dev.slipway.fleet.api.work.Binding;
import dev.slipway.fleet.rollout.RolloutReport;
import dev.slipway.fleet.template.Ref;
import java.util.List;
import java.util.Optional;

/**
 * A staged rollout, as {@code fleet rollout status} reports it.
 *
 * @param advice what the user should do, or ""
 */
@JsonInclude(JsonInclude.Include.ALWAYS)
public record RolloutRow(RolloutReport report, String advice) {
  /** Empty if the binding has none. Its stages hold only clusters of the given fleet. */
  public static Optional<RolloutRow> of(Binding binding, List<Cluster> fleet) {
    return RolloutReport.of(binding, fleet)
        .map(
            report ->
                new RolloutRow(
                    report, report.finding(Ref.of(binding)).map(Finding::fix).orElse("")));
  }
}
