package dev.slipway.doctor.rules.workloads;

import dev.slipway.doctor.graph.Rule;
import java.util.List;

/** The rules about Jobs, CronJobs and rollouts. */
public final class WorkloadRules {
  public static final List<Rule> ALL =
      List.of(new FailedJobs(), new JobSidecars(), new Schedules(), new Rollouts());

  private WorkloadRules() {}
}
