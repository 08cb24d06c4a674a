package dev.slipway.fleet.place;

import dev.slipway.fleet.api.policy.ReplicaScheduling;

/** How a workload's replicas are shared. */
enum Strategy {
  /** Every chosen cluster gets the whole object. Kinds without replicas always go this way. */
  DUPLICATED,
  STATIC,
  DYNAMIC,
  AGGREGATED;

  static Strategy of(Request request) {
    ReplicaScheduling scheduling = request.placement().replicaScheduling();
    if (request.replicas().isEmpty()
        || scheduling == null
        || scheduling.replicaSchedulingType() == ReplicaScheduling.Type.DUPLICATED) {
      return DUPLICATED;
    }
    if (scheduling.replicaDivisionPreference() == ReplicaScheduling.Division.AGGREGATED) {
      return AGGREGATED;
    }
    ReplicaScheduling.Weights weights = scheduling.weightPreference();
    return weights != null && weights.dynamicWeight() != null ? DYNAMIC : STATIC;
  }

  /** Whether a cluster gets no more replicas than it has room for. */
  boolean needsRoom() {
    return this == DYNAMIC || this == AGGREGATED;
  }
}
