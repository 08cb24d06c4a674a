package dev.slipway.kube.control;

import java.time.Duration;

/**
 * Says whether a queue may begin its next key. It is asked under the queue's lock: whenever a key
 * comes or ends, and at short intervals while it says no.
 */
@FunctionalInterface
public interface Pace {
  /**
   * A queue in which keys wait.
   *
   * @param running how many are being worked on
   * @param haste that of the first in line
   * @param longestWait that of the one that came first
   */
  record Backlog(int running, Haste haste, Duration longestWait) {}

  boolean admits(Backlog backlog);

  static Pace atMost(int atOnce) {
    return backlog -> backlog.running() < atOnce;
  }

  default Pace and(Pace other) {
    return backlog -> admits(backlog) && other.admits(backlog);
  }
}
