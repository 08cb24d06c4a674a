package dev.slipway.doctor.fit;

import dev.slipway.core.text.Prose;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** All that keeps one pod from each node. */
public record Judgement(Map<String, List<Obstacle>> byNode) {
  private static final int MOST_LINES = 8;

  /** From what the pod asks for, through what other pods cause, to what is true only for now. */
  private static final List<Class<? extends Obstacle>> DEPTH =
      List.of(
          Obstacle.NotNamed.class,
          Obstacle.Unmatched.class,
          Obstacle.NoDomain.class,
          Obstacle.VolumeElsewhere.class,
          Obstacle.TooSmall.class,
          Obstacle.NoCompanion.class,
          Obstacle.Tainted.class,
          Obstacle.ClaimInUse.class,
          Obstacle.PortTaken.class,
          Obstacle.Repelled.class,
          Obstacle.Skewed.class,
          Obstacle.Full.class,
          Obstacle.Cordoned.class);

  /** The nodes that the pod fits. */
  public List<String> fitting() {
    return byNode.keySet().stream().filter(node -> at(node).isEmpty()).toList();
  }

  public List<Obstacle> at(String node) {
    return byNode.getOrDefault(node, List.of());
  }

  /**
   * The nodes that come nearest to fitting, each with what stops it. If the filters struck out
   * nodes one after the other, the deepest first, these would go last: their obstacle is the real
   * cause.
   */
  public Map<String, Obstacle> nearest() {
    Map<String, Obstacle> nearest = deepest();
    int last = nearest.values().stream().mapToInt(Judgement::depth).max().orElse(0);
    nearest.values().removeIf(obstacle -> depth(obstacle) != last);
    return nearest;
  }

  /** Each node's deepest obstacle. */
  public Map<String, Obstacle> deepest() {
    Map<String, Obstacle> deepest = new LinkedHashMap<>();
    byNode.forEach(
        (node, all) ->
            all.stream()
                .min(Comparator.comparingInt(Judgement::depth))
                .ifPresent(it -> deepest.put(node, it)));
    return deepest;
  }

  private static int depth(Obstacle obstacle) {
    return obstacle instanceof Obstacle.Tainted(Taint taint) && taint.tellsOfHealth()
        ? DEPTH.size()
        : DEPTH.indexOf(obstacle.getClass());
  }

  /** Such as "node1 is cordoned": one for each different reason. */
  public static List<String> clauses(Map<String, Obstacle> obstacles) {
    Map<String, List<String>> nodes = new LinkedHashMap<>();
    Map<Obstacle, String> texts = new HashMap<>();
    obstacles.forEach(
        (node, obstacle) ->
            nodes
                .computeIfAbsent(
                    texts.computeIfAbsent(obstacle, Obstacle::text), _ -> new ArrayList<>())
                .add(node));
    return nodes.entrySet().stream()
        .limit(MOST_LINES)
        .map(
            it ->
                (it.getValue().size() == 1 ? "" : "each of ")
                    + Prose.list(it.getValue())
                    + " "
                    + it.getKey())
        .toList();
  }
}
