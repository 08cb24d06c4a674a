package dev.slipway.fleet.binding;

import dev.slipway.core.json.Json;
import dev.slipway.core.text.Sha256;
import dev.slipway.fleet.api.policy.Placement;
import dev.slipway.fleet.api.work.Binding;
import dev.slipway.fleet.api.work.Target;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a workload is owed for leaving clusters under maintenance. It is part of its {@link Moves}.
 *
 * @param before its clusters and shares before it left the first of them
 * @param affinity the affinity group that it had then
 * @param placement a digest of the placement that gave those shares
 * @param lenders the clusters that it has left, and has yet to return to
 * @param cordoned the clusters that kept it then although a taint barred newcomers
 */
public record Loan(
    List<Target> before,
    String affinity,
    String placement,
    List<String> lenders,
    List<String> cordoned) {
  public static String digestOf(Placement placement) {
    return Sha256.of(Json.canonical(Json.tree(placement))).substring(0, 16);
  }

  /** Whether the binding's workload has yet to return to the cluster. */
  public static boolean isOwed(Binding binding, String cluster) {
    Loan loan = Moves.of(binding).loan();
    return loan != null && loan.lenders.contains(cluster);
  }

  /** Null for none, since nothing is owed then. */
  public @Nullable Loan owedTo(List<String> clusters) {
    return clusters.isEmpty() ? null : new Loan(before, affinity, placement, clusters, cordoned);
  }
}
