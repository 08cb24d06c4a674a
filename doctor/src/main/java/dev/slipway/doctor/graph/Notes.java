package dev.slipway.doctor.graph;

import dev.slipway.doctor.evidence.Ref;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BinaryOperator;

/**
 * Where rules write down the graph: what suffers, what waits for what, and what is itself wrong.
 */
public final class Notes {
  /** The text only breaks ties, so that the order of the rules does not. */
  private static final Comparator<Symptom> TELLING =
      Comparator.comparing(Symptom::weight)
          .thenComparingInt(symptom -> symptom.evidence().size())
          .thenComparing(Symptom::text);

  final Map<Ref, Symptom> symptoms = new TreeMap<>();
  final Map<Ref, Set<Ref>> links = new HashMap<>();
  final Map<Ref, String> consequences = new HashMap<>();
  final List<Cause> causes = new ArrayList<>();

  /** Of several about one subject, the gravest counts. */
  public void symptom(Symptom symptom) {
    symptoms.merge(symptom.subject(), symptom, BinaryOperator.maxBy(TELLING));
  }

  /**
   * Says that whatever is wrong with the one would explain trouble with the other. A link to
   * something healthy leads nowhere, and does no harm.
   */
  public void link(Ref sufferer, Ref needed) {
    links.computeIfAbsent(sufferer, _ -> new TreeSet<>()).add(needed);
  }

  /**
   * For harm that nobody would guess from its cause. If the subject's symptom is traced along a
   * link, the sentence is added to that cause's message.
   */
  public void consequence(Ref subject, String sentence) {
    consequences.putIfAbsent(subject, sentence);
  }

  public void cause(Cause cause) {
    causes.add(cause);
  }
}
