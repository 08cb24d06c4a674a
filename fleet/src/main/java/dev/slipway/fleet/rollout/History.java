package dev.slipway.fleet.rollout;

import dev.slipway.fleet.kinds.Dependency;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The revisions that matter to one binding, by their digests.
 *
 * @param target what the template and its overrides say now
 * @param stable what a cluster runs until its turn, and returns to in a rollback
 * @param previous the stable revision before that one, or ""
 */
record History(String target, String stable, String previous, List<Entry> revisions) {
  /**
   * What is known of a revision without its content.
   *
   * @param number what users call it; it grows with every change
   * @param generation the template's, when it last had this content
   * @param lost whether its content is not stored
   */
  record Entry(
      String digest, int number, long generation, List<Dependency> dependencies, boolean lost) {
    /** Stands for whatever members ran before the hub began to keep revisions. */
    static final Entry UNKNOWN = new Entry("unknown", 0, 0, List.of(), true);

    Entry needing(List<Dependency> objects) {
      return new Entry(digest, number, generation, objects, lost);
    }

    Entry numbered(int next) {
      return new Entry(digest, next, generation, dependencies, lost);
    }

    Entry lost(boolean now) {
      return new Entry(digest, number, generation, dependencies, now);
    }
  }

  static History of(Entry first) {
    return new History(first.digest, first.digest, "", List.of(first.numbered(1)));
  }

  Entry get(String digest) {
    return revisions.stream()
        .filter(entry -> entry.digest.equals(digest))
        .findFirst()
        .orElse(Entry.UNKNOWN);
  }

  /** Whether the target is the stable revision, so that no cluster has to wait for its turn. */
  boolean level() {
    return target.equals(stable);
  }

  History aimedAt(Entry next) {
    int number = get(target).number + (next.digest.equals(target) ? 0 : 1);
    return new History(
        next.digest,
        stable,
        previous,
        Stream.concat(
                revisions.stream().filter(entry -> !entry.digest.equals(next.digest)),
                Stream.of(next.numbered(number)))
            .toList());
  }

  History advanced() {
    return level() ? this : new History(target, target, stable, revisions);
  }

  /** The revision that a rollback would bring back. */
  String fallback() {
    return level() ? previous : stable;
  }

  History fallenBack() {
    return level() ? new History(target, previous, "", revisions) : this;
  }

  /** Forgets all but its own three and those given. */
  History keeping(Set<String> inUse) {
    return with(
        revisions.stream()
            .filter(
                entry ->
                    inUse.contains(entry.digest)
                        || List.of(target, stable, previous).contains(entry.digest))
            .toList());
  }

  History with(List<Entry> entries) {
    return new History(target, stable, previous, entries);
  }
}
