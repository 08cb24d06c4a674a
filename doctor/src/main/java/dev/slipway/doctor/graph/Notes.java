package dev.slipway.doctor.graph;

import dev.slipway.doctor.evidence.Ref;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Where rules write down the graph: what suffers, what waits for what, and what is itself wrong.
 */
public final class Notes {
  final Map<Ref, Symptom> symptoms = new TreeMap<>();
  final Map<Ref, Set<Ref>> links = new HashMap<>();
  final List<Cause> causes = new ArrayList<>();

  /** Of several about one subject, the gravest counts. */
  public void symptom(Symptom symptom) {
    symptoms.merge(
        symptom.subject(),
        symptom,
        (first, next) -> next.weight().compareTo(first.weight()) > 0 ? next : first);
  }

  /**
   * Says that whatever is wrong with the one would explain trouble with the other. A link to
   * something healthy leads nowhere, and does no harm.
   */
  public void link(Ref sufferer, Ref needed) {
    links.computeIfAbsent(sufferer, _ -> new TreeSet<>()).add(needed);
  }

  public void cause(Cause cause) {
    causes.add(cause);
  }
}
