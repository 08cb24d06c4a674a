package dev.slipway.aws.cloud.resource;

/** Where a kind is treated unlike the others. */
public enum Trait {
  /** It has no tags, and is found with those of the resource that it belongs to. */
  PART,
  /** It is never changed. A new revision is made, and the old one goes once nothing names it. */
  REVISED,
  /** It holds the cluster's data, so only deleting the cluster removes it. */
  PRECIOUS,
  /** It is still there for a while after it was deleted. */
  LINGERS,
  /** Instances of an earlier revision may still need it. */
  SERVES_INSTANCES,
  /** Others may add to it. What they add stays, with a warning. */
  ADDED_TO,
  /** Its name is taken for all regions, so its mark says the region too. */
  GLOBAL,
  /** The cluster's controllers made it, so it bears their tag and not ours. */
  MADE_BY_CLUSTER
}
