package dev.slipway.components.stack;

import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * All that one source asks of a cluster. What that source installed earlier and no longer asks for
 * is removed, and nothing else is.
 *
 * @param owner names the source, as a DNS label
 * @param components with all that they need
 */
public record Stack(String owner, List<Component> components) {
  /** The owner of what a ClusterConfiguration asks for. */
  public static final String PLATFORM = "platform";

  /** These components, and all that need one of them, directly or not. */
  public Set<String> withDependents(Set<String> names) {
    Set<String> all = new TreeSet<>(names);
    int known = 0;
    while (all.size() > known) {
      known = all.size();
      components.stream()
          .filter(it -> !Collections.disjoint(it.needs(), all))
          .forEach(it -> all.add(it.name()));
    }
    return all;
  }

  public List<Unit> units() {
    return components.stream().flatMap(component -> component.units().stream()).toList();
  }
}
