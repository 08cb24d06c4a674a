package dev.slipway.fleet.api.common;

import dev.slipway.fleet.api.schema.Doc;
import dev.slipway.fleet.api.schema.Holds;
import dev.slipway.fleet.api.schema.OneOf;
import dev.slipway.fleet.api.schema.Required;
import dev.slipway.fleet.api.schema.Syntax;
import dev.slipway.kube.object.Condition;
import java.time.Instant;

/** Keeps workloads that do not tolerate it away from a cluster. */
public record Taint(
    @Doc("What tolerations match.") @Required @Holds(Syntax.LABEL_KEY) String key,
    @Doc("Narrows which tolerations match.") @Holds(Syntax.LABEL_VALUE) String value,
    @Doc("NoSchedule keeps new workloads away; NoExecute is also for those that run.")
        @Required
        @OneOf({"NoSchedule", "NoExecute"})
        String effect,
    @Doc("When the taint was set.") @Holds(Syntax.TIME) String timeAdded) {
  public static final String NO_SCHEDULE = "NoSchedule";
  public static final String NO_EXECUTE = "NoExecute";

  /** A cluster has one taint at most of each key and effect. */
  public boolean takesPlaceOf(Taint other) {
    return key.equals(other.key) && effect.equals(other.effect);
  }

  public Taint addedAt(Instant time) {
    return new Taint(key, value, effect, Condition.timestamp(time));
  }

  /** As kubectl writes it. */
  public String spelled() {
    return key + (value.isEmpty() ? "" : "=" + value) + ":" + effect;
  }
}
