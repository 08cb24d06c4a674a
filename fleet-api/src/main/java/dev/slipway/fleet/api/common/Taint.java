package dev.slipway.fleet.api.common;

import dev.slipway.fleet.api.schema.Doc;
import dev.slipway.fleet.api.schema.Holds;
import dev.slipway.fleet.api.schema.OneOf;
import dev.slipway.fleet.api.schema.Required;
import dev.slipway.fleet.api.schema.Syntax;

/** Keeps workloads that do not tolerate it away from a cluster. */
public record Taint(
    @Doc("What tolerations match.") @Required @Holds(Syntax.LABEL_KEY) String key,
    @Doc("Narrows which tolerations match.") @Holds(Syntax.LABEL_VALUE) String value,
    @Doc("NoSchedule keeps new workloads away; NoExecute is also for those that run.")
        @Required
        @OneOf({"NoSchedule", "NoExecute"})
        String effect,
    @Doc("When the taint was set.") @Holds(Syntax.TIME) String timeAdded) {}
