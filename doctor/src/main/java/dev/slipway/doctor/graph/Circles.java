package dev.slipway.doctor.graph;

import dev.slipway.doctor.evidence.Ref;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;

/**
 * Groups things that wait for each other, by Tarjan's algorithm. It keeps its own stack, since a
 * chain of links may be as long as a cluster is large.
 */
final class Circles {
  private static final int DONE = Integer.MAX_VALUE;

  private record Visit(Ref ref, int number, Iterator<Ref> rest) {}

  private final Function<Ref, Set<Ref>> links;
  private final Map<Ref, Integer> earliest = new HashMap<>();
  private final Deque<Visit> path = new ArrayDeque<>();
  private final Deque<Ref> open = new ArrayDeque<>();
  private final List<Set<Ref>> found = new ArrayList<>();

  private Circles(Function<Ref, Set<Ref>> links) {
    this.links = links;
  }

  /** All that the starts lead to. Each group comes after those that it links to. */
  static List<Set<Ref>> from(Collection<Ref> starts, Function<Ref, Set<Ref>> links) {
    Circles circles = new Circles(links);
    starts.forEach(circles::walk);
    return circles.found;
  }

  private void walk(Ref start) {
    if (!earliest.containsKey(start)) {
      enter(start);
    }
    while (!path.isEmpty()) {
      Visit visit = path.element();
      if (!visit.rest().hasNext()) {
        leave(path.pop());
        continue;
      }
      Ref next = visit.rest().next();
      if (earliest.containsKey(next)) {
        reach(visit.ref(), next);
      } else {
        enter(next);
      }
    }
  }

  private void enter(Ref ref) {
    path.push(new Visit(ref, earliest.size(), links.apply(ref).iterator()));
    earliest.put(ref, earliest.size());
    open.push(ref);
  }

  private void reach(Ref from, Ref to) {
    earliest.merge(from, earliest.getOrDefault(to, DONE), Math::min);
  }

  private void leave(Visit visit) {
    if (earliest.getOrDefault(visit.ref(), DONE) == visit.number()) {
      Set<Ref> circle = new TreeSet<>();
      while (!circle.contains(visit.ref())) {
        earliest.put(open.element(), DONE);
        circle.add(open.pop());
      }
      found.add(circle);
    } else {
      reach(path.element().ref(), visit.ref());
    }
  }
}
