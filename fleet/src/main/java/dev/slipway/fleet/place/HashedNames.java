package dev.slipway.fleet.place;

import dev.slipway.fleet.api.policy.ClusterAffinity;
import dev.slipway.fleet.api.policy.ClusterChoice;
import java.util.AbstractList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** A list of names that knows at once whether it contains one. */
final class HashedNames extends AbstractList<String> {
  private final List<String> names;
  private final Set<String> hashed;

  private HashedNames(List<String> names) {
    this.names = names;
    hashed = new HashSet<>(names);
  }

  /** The same choice, with such lists. */
  static ClusterChoice in(ClusterChoice choice) {
    return new ClusterAffinity(
        new HashedNames(choice.clusterNames()),
        new HashedNames(choice.exclude()),
        choice.labelSelector(),
        choice.fieldSelector());
  }

  @Override
  public boolean contains(Object name) {
    return hashed.contains(name);
  }

  @Override
  public String get(int index) {
    return names.get(index);
  }

  @Override
  public int size() {
    return names.size();
  }
}
