package dev.slipway.fleet.maintenance;

import dev.slipway.core.finding.Finding;
import dev.slipway.core.plan.StepContext;
import dev.slipway.doctor.way.Way;
import dev.slipway.kube.client.KubeClient;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * How a run deals with its hub.
 *
 * @param hub is asked anew at each look, and throws a {@code Failure} while the hub does not serve
 * @param timeout for each wait
 * @param accepted the codes of {@code --accept}
 * @param way for the doctor
 */
public record Passage(Supplier<KubeClient> hub, Duration timeout, Set<String> accepted, Way way) {
  Vigil vigil(StepContext step) {
    return new Vigil(hub, timeout, step);
  }

  /** An error that the user may overrule, after the causes that the doctor has found for it. */
  List<Finding> judge(Finding finding, Inquest inquest) {
    Finding judged = finding.asJudgement().unless(accepted);
    return Stream.concat(inquest.causesOf(judged).stream(), Stream.of(judged)).toList();
  }
}
