package dev.slipway.fleet.api.work;

import dev.slipway.fleet.api.schema.Doc;
import dev.slipway.kube.object.Condition;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** What became of a Work's manifests. */
public record WorkStatus(
    @Doc("Applied and Dispatching.") List<Condition> conditions,
    @Doc("What the member says of each manifest.") List<ManifestStatus> manifestStatuses) {
  public record ManifestStatus(
      @Doc("Which manifest.") Identifier identifier,
      @Doc("The object's status on the member.") @Nullable ObjectNode status,
      @Doc("Whether it works, by the rule for its kind.") @Nullable Health health) {}

  public record Identifier(
      int ordinal,
      String group,
      String version,
      String kind,
      String resource,
      String namespace,
      String name) {}
}
