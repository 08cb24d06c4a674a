package dev.slipway.doctor.rules.containers;

import dev.slipway.doctor.graph.Rule;
import java.util.List;

/** The rules about images, references to settings, crashes and probes. */
public final class ContainerRules {
  public static final List<Rule> ALL =
      List.of(
          (cluster, notes) -> ContainerCauses.of(cluster).all().forEach(notes::cause),
          new MissingReferences(),
          new AwaitedObjects(),
          new Evictions(),
          new PodSetup());

  private ContainerRules() {}
}
