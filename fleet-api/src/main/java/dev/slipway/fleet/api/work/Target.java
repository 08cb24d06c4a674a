package dev.slipway.fleet.api.work;

/** A cluster and its share of the replicas, which is 0 for a kind that has none. */
public record Target(String name, int replicas) {}
