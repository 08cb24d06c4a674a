package dev.slipway.doctor.rules.access;

import dev.slipway.doctor.graph.Rule;
import java.util.List;

/** The rules about a pod's use of the Kubernetes API. */
public final class AccessRules {
  public static final List<Rule> ALL =
      List.of(new Denials(), new MissingTokens(), new UnservedApis());

  private AccessRules() {}
}
