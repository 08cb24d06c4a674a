package dev.slipway.hosts.doctor;

import dev.slipway.doctor.graph.Rule;
import java.util.List;

/** The rules for evidence from hosts. They are silent where there is none. */
public final class HostRules {
  public static final List<Rule> ALL =
      List.of(
          new Needs(),
          new Programs(),
          new Quorum(),
          new EtcdAlarms(),
          new Certificates(),
          new Capacity(),
          new Clocks());

  private HostRules() {}
}
