package dev.slipway.components.engine;

import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * The changes that a run leaves out. Pure.
 *
 * @param drafts those whose releases stay as they are deployed
 * @param broken the components with a failed release, which leaves nothing to heal from
 */
record Pause(List<Draft> drafts, Set<String> broken) {
  /** The changes of what needs a paused component may depend on its change, so they wait too. */
  static Pause of(Facts facts, Set<String> paused) {
    List<Draft> kept = due(facts, paused, "deployed");
    return new Pause(
        due(facts, facts.stack().withDependents(components(kept)), "deployed"),
        components(due(facts, paused, "failed")));
  }

  boolean covers(Draft draft) {
    return drafts.stream().anyMatch(it -> it.release().equals(draft.release()));
  }

  /** These components, and those with a change that is left out. */
  Set<String> plus(Set<String> others) {
    Set<String> all = components(drafts);
    all.addAll(others);
    return all;
  }

  private static List<Draft> due(Facts facts, Set<String> components, String status) {
    return facts.drafts().stream()
        .filter(draft -> components.contains(draft.component().name()) && facts.isDue(draft))
        .filter(
            draft -> facts.installed(draft).filter(it -> it.status().equals(status)).isPresent())
        .toList();
  }

  private static Set<String> components(List<Draft> drafts) {
    return drafts.stream()
        .map(draft -> draft.component().name())
        .collect(Collectors.toCollection(TreeSet::new));
  }
}
