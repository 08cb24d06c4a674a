package dev.slipway.doctor.rules.traffic;

import dev.slipway.doctor.graph.Rule;
import java.util.List;

/** The rules about names, Services, ports and network policies. */
public final class TrafficRules {
  public static final List<Rule> ALL = List.of(new CallLinks(), new EmptyServices());

  private TrafficRules() {}
}
