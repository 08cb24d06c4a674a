package dev.slipway.console.rows;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.slipway.fleet.api.work.Binding;
import dev.slipway.fleet.api.work.BindingStatus;
import dev.slipway.fleet.bind.ClaimMarks;
import dev.slipway.fleet.bind.Placing;
import dev.slipway.fleet.binding.Reach;
import dev.slipway.fleet.kinds.Kinds;
import dev.slipway.fleet.template.Ref;
import dev.slipway.kube.object.Condition;
import dev.slipway.kube.object.Key;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One line of the grid.
 *
 * @param policy the name of the one that holds it, or ""
 * @param unplaced why the hub cannot place it as it should, or ""
 * @param cells by cluster
 */
@JsonInclude(JsonInclude.Include.ALWAYS)
public record WorkloadRow(
    String kind,
    String namespace,
    String name,
    String policy,
    boolean runsPods,
    boolean deleting,
    String unplaced,
    Map<String, Cell> cells) {

  public static WorkloadRow of(Binding binding) {
    Ref template = Ref.of(binding);
    return new WorkloadRow(
        template.kind(),
        template.namespace(),
        template.name(),
        ClaimMarks.policyOf(binding.object()).map(Key::name).orElse(""),
        binding.spec().replicas() > 0 || Kinds.of(binding.templateKind()).podSpecPath().isPresent(),
        binding.object().terminating(),
        Condition.find(binding.status().conditions(), Placing.SCHEDULED)
            .filter(scheduled -> !scheduled.holds())
            .map(
                scheduled ->
                    scheduled.message().isEmpty() ? scheduled.reason() : scheduled.message())
            .orElse(""),
        cells(binding));
  }

  /** As findings name it, such as "Deployment shop/web". */
  public String subject() {
    return kind + " " + new Key(namespace, name);
  }

  /** The clusters on which something is wrong with it. */
  public Set<String> troubled() {
    return cells.entrySet().stream()
        .filter(cell -> cell.getValue().state().isTrouble())
        .map(Map.Entry::getKey)
        .collect(Collectors.toSet());
  }

  private static Map<String, Cell> cells(Binding binding) {
    Map<String, BindingStatus.MemberStatus> reports = new HashMap<>();
    binding
        .status()
        .aggregatedStatus()
        .forEach(report -> reports.put(report.clusterName(), report));
    Map<String, Integer> shares = new HashMap<>();
    binding.spec().clusters().forEach(target -> shares.put(target.name(), target.replicas()));

    Map<String, Cell> cells = new TreeMap<>();
    Stream.concat(Reach.involved(binding.spec()).stream(), reports.keySet().stream())
        .forEach(cluster -> cells.put(cluster, Cell.LEAVING));
    if (!binding.object().terminating()) {
      for (String cluster : Reach.wanted(binding.spec())) {
        cells.put(
            cluster,
            Cell.of(binding, cluster, shares.getOrDefault(cluster, 0), reports.get(cluster)));
      }
    }
    return cells;
  }
}
