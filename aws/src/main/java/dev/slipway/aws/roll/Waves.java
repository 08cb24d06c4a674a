package dev.slipway.aws.roll;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Plans the replacement of one group's instances. Pure, and it needs no memory of an earlier run:
 * an instance that was detached counts as a spare that has been made.
 *
 * <p>The group never has more than its size and its surge, nor fewer serving than its size less
 * what may be unavailable. Until one new instance has proven itself, one goes at a time.
 */
final class Waves {
  /**
   * One instance to replace.
   *
   * @param serving whether pods may run on it
   */
  record Outgoing(String id, boolean serving, boolean detached) {}

  /** The most spare instances, and the most that may be missing. They are not both zero. */
  record Pace(int surge, int unavailable) {
    static final Pace ONE_BY_ONE = new Pace(0, 1);
  }

  private final String group;
  private final List<Wave> waves = new ArrayList<>();
  private boolean proven;

  private Waves(String group, boolean proven) {
    this.group = group;
    this.proven = proven;
  }

  /**
   * The waves, in order.
   *
   * @param proven whether an instance that stays is serving
   */
  static List<Wave> plan(String group, List<Outgoing> outgoing, Pace pace, boolean proven) {
    List<String> idle = ids(outgoing, it -> !it.serving());
    List<String> spare = ids(outgoing, it -> it.serving() && it.detached());
    List<String> attached = ids(outgoing, it -> it.serving() && !it.detached());
    int staying = attached.size() - Math.clamp(pace.surge() - spare.size(), 0, attached.size());
    List<String> surging = attached.subList(staying, attached.size());
    int spares = spare.size() + surging.size();
    int most = pace.surge() + pace.unavailable();

    Waves plan = new Waves(group, proven);
    // What serves nothing costs nothing, and may be what keeps the cluster from being whole.
    plan.add(Wave.Action.RETIRE, idle, most, outgoing);
    plan.add(Wave.Action.SURGE, surging, pace.surge(), outgoing);
    plan.add(
        Wave.Action.RETIRE,
        attached.subList(0, staying),
        Math.min(most, spares + pace.unavailable()),
        outgoing);
    plan.add(
        Wave.Action.RETIRE,
        Stream.concat(spare.stream(), surging.stream()).toList(),
        most,
        outgoing);
    return List.copyOf(plan.waves);
  }

  private void add(Wave.Action action, List<String> ids, int atOnce, List<Outgoing> outgoing) {
    List<String> launching = ids(outgoing, it -> !it.detached());
    int next = 0;
    while (next < ids.size()) {
      List<String> wave = ids.subList(next, Math.min(ids.size(), next + (proven ? atOnce : 1)));
      waves.add(new Wave(group, action, List.copyOf(wave)));
      proven |= !Collections.disjoint(wave, launching);
      next += wave.size();
    }
  }

  private static List<String> ids(List<Outgoing> outgoing, Predicate<Outgoing> wanted) {
    return outgoing.stream().filter(wanted).map(Outgoing::id).toList();
  }
}
