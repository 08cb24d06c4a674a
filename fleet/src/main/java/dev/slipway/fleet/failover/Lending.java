package dev.slipway.fleet.failover;

import dev.slipway.fleet.api.cluster.Cluster;
import dev.slipway.fleet.binding.Cause;
import dev.slipway.fleet.binding.Loan;
import dev.slipway.fleet.binding.Moves;
import dev.slipway.fleet.place.Request;
import dev.slipway.fleet.place.Scheduler;
import dev.slipway.kube.object.KubeObject;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Takes a workload off the clusters under maintenance, as a drain would, and notes what it is owed.
 */
public record Lending(
    Request request, Terrain terrain, Moves moves, KubeObject template, Anchors anchors) {
  public Verdict judge() {
    List<Cluster> leaving =
        current().filter(cluster -> Maintenance.of(cluster).isPresent()).toList();
    if (leaving.stream()
            .noneMatch(
                cluster -> Maintenance.of(cluster).equals(Optional.of(Maintenance.UNDER_WAY)))
        || anchors.of(template, Scheduler.divides(request)).isPresent()) {
      return Verdict.SETTLED;
    }
    List<Notice> notices =
        leaving.stream()
            .map(
                cluster ->
                    new Notice(
                        cluster.name(),
                        Cause.TAINT,
                        "the cluster is under maintenance",
                        terrain.outlook().now()))
            .toList();
    Verdict verdict = new Eviction(request, terrain, moves).leaving(notices);
    return verdict instanceof Verdict.Move move
        ? new Verdict.Move(move.to(), notices, moves.withLoan(loan(leaving)), move.message())
        : verdict;
  }

  /** One that is on loan already is still owed its first place. */
  private @Nullable Loan loan(List<Cluster> leaving) {
    Loan loan = Objects.requireNonNullElseGet(moves.loan(), this::firstLoan);
    return loan.owedTo(
        Stream.concat(loan.lenders().stream(), leaving.stream().map(Cluster::name))
            .filter(Shares.names(loan.before())::contains)
            .distinct()
            .sorted()
            .toList());
  }

  private Loan firstLoan() {
    return new Loan(
        request.current(),
        request.currentAffinity(),
        Loan.digestOf(request.placement()),
        List.of(),
        current().filter(this::isCordoned).map(Cluster::name).toList());
  }

  private boolean isCordoned(Cluster cluster) {
    return cluster.ready()
        && cluster.spec().taints().stream()
            .filter(taint -> !Maintenance.is(taint))
            .anyMatch(
                taint ->
                    request.placement().clusterTolerations().stream()
                        .noneMatch(each -> each.tolerates(taint)));
  }

  private Stream<Cluster> current() {
    return request.current().stream().flatMap(target -> terrain.cluster(target.name()).stream());
  }
}
