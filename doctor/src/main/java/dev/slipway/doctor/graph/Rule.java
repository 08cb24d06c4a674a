package dev.slipway.doctor.graph;

import dev.slipway.doctor.view.Cluster;

/**
 * One thing that an experienced operator would check. A rule is a pure function of the evidence,
 * and sees nothing of what other rules have noted.
 */
@FunctionalInterface
public interface Rule {
  void examine(Cluster cluster, Notes notes);
}
