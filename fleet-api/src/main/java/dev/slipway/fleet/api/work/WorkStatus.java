package dev.slipway.fleet.api.work;

import dev.slipway.kube.object.Condition;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** What became of a Work's manifests. */
public record WorkStatus(List<Condition> conditions, List<ManifestStatus> manifestStatuses) {
  public record ManifestStatus(
      Identifier identifier, @Nullable ObjectNode status, @Nullable Health health) {}

  public record Identifier(
      int ordinal,
      String group,
      String version,
      String kind,
      String resource,
      String namespace,
      String name) {}
}
