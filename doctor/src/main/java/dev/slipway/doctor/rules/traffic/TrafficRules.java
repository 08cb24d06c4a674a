package dev.slipway.doctor.rules.traffic;

import dev.slipway.doctor.graph.Rule;
import java.util.List;

/** The rules about names, Services, ports and network policies. */
public final class TrafficRules {
  public static final List<Rule> ALL =
      List.of(
          new CallLinks(),
          new EmptyServices(),
          new CallFaults(),
          new Rejections(),
          new DeadServices(),
          new Circles(),
          new EarlyCalls(),
          new Ingresses(),
          new CoreDns());

  private TrafficRules() {}
}
