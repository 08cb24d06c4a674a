package dev.slipway.fleet.api.work;

import dev.slipway.fleet.api.schema.Doc;
import dev.slipway.fleet.api.schema.Required;

/** A cluster and its share of the replicas, which is 0 for a kind that has none. */
public record Target(
    @Doc("The cluster.") @Required String name, @Doc("Its share of the replicas.") int replicas) {}
