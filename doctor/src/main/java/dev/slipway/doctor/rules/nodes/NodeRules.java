package dev.slipway.doctor.rules.nodes;

import dev.slipway.doctor.graph.Rule;
import java.util.List;

/** The rules for nodes and the control plane. */
public final class NodeRules {
  public static final List<Rule> ALL =
      List.of(
          new NodeHealth(),
          new NodePressure(),
          new NetworkPlugin(),
          new PodRanges(),
          new Sandboxes(),
          new SigningRequests(),
          new VersionSkew(),
          new Leaders(),
          new ControlPlanePods(),
          new ServerChecks(),
          new Authority());

  private NodeRules() {}
}
