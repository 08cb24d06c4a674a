package dev.slipway.doctor.rules.scheduling;

import dev.slipway.doctor.graph.Rule;
import java.util.List;

/** The rules about getting pods onto nodes. */
public final class SchedulingRules {
  public static final List<Rule> ALL =
      List.of(new Unscheduled(), new Pinned(), new IdleDaemonSets());

  private SchedulingRules() {}
}
