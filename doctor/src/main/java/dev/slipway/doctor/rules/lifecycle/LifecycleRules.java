package dev.slipway.doctor.rules.lifecycle;

import dev.slipway.doctor.graph.Rule;
import java.util.List;

/** The rules of this package. */
public final class LifecycleRules {
  public static final List<Rule> ALL =
      List.of(
          new Deletions(),
          new Finalizers(),
          new Budgets(),
          new Autoscalers(),
          new Certificates(),
          new CustomResources());

  private LifecycleRules() {}
}
