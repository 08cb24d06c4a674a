package dev.slipway.components.catalogue;

/** Who built the cluster, which decides whether it gets local storage without asking for it. */
public enum Builder {
  SLIPWAY,
  OTHER
}
