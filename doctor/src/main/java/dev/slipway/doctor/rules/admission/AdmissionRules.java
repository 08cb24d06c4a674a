package dev.slipway.doctor.rules.admission;

import dev.slipway.doctor.graph.Rule;
import java.util.List;

/** The rules of this package. */
public final class AdmissionRules {
  public static final List<Rule> ALL = List.of(new RefusedPods(), new Extensions());

  private AdmissionRules() {}
}
