package dev.slipway.fleet.api.policy;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.slipway.fleet.api.schema.AtLeast;
import dev.slipway.fleet.api.schema.Check;
import dev.slipway.fleet.api.schema.Default;
import dev.slipway.fleet.api.schema.Doc;
import dev.slipway.fleet.api.schema.Holds;
import dev.slipway.fleet.api.schema.MaxSize;
import dev.slipway.fleet.api.schema.Required;
import dev.slipway.fleet.api.schema.Syntax;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How a change to a template, or to its overrides, spreads over the clusters. */
public record Rollout(
    @Doc("The order of clusters. Each is in the first stage that matches it; the others go last.")
        @MaxSize(32)
        @Check(
            rule = "self.all(a, self.exists_one(b, a.name == b.name))",
            message = "two stages have the same name: give each its own")
        @Check(
            rule = "self.all(a, has(a.clusterAffinity) || a.name == self[size(self) - 1].name)",
            message =
                "a stage without clusterAffinity takes all clusters that are left: make it the last, or give it one")
        List<Stage> stages,
    @Doc(
            "How many clusters change at once, where a stage does not say. Without it, all of a stage.")
        @AtLeast(1)
        @Nullable Integer maxConcurrent,
    @Doc("How long a changed cluster may be unhealthy before the rollout has failed.")
        @Default("600")
        @AtLeast(1)
        int progressDeadlineSeconds,
    @Doc("Returns every cluster to the stable revision when the rollout fails.")
        boolean autoRollback) {
  /** The name of the stage of those clusters that are in no other. */
  public static final String REST = "rest";

  public enum Gate {
    @JsonProperty("Manual")
    MANUAL
  }

  @Check(
      rule = "self.name != 'rest' || !has(self.clusterAffinity)",
      message =
          "the name rest is for the clusters that are in no other stage: choose another, or leave out clusterAffinity")
  public record Stage(
      @Doc("Names the stage.") @Required @Holds(Syntax.LABEL_VALUE) String name,
      @Doc("Its clusters. Without it, all that are in no earlier stage.")
          @Nullable ClusterAffinity clusterAffinity,
      @Doc("How many of its clusters change at once.") @AtLeast(1) @Nullable Integer maxConcurrent,
      @Doc("How long all its clusters must stay healthy before the rollout goes on.") @AtLeast(0)
          int soakSeconds,
      @Doc("Manual makes the stage wait for `slipway fleet rollout promote` before it begins.")
          @Nullable Gate gate) {}
}
