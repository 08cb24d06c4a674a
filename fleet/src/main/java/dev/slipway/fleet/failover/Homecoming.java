package dev.slipway.fleet.failover;

import dev.slipway.core.text.Prose;
import dev.slipway.fleet.api.cluster.Cluster;
import dev.slipway.fleet.api.work.Target;
import dev.slipway.fleet.binding.Loan;
import dev.slipway.fleet.binding.Moves;
import dev.slipway.fleet.place.Decision;
import dev.slipway.fleet.place.Request;
import dev.slipway.fleet.place.Scheduler;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Returns a workload to the clusters whose maintenance is over. Unlike a {@link Failback} it needs
 * no setting and no time to pass, and gives back the very shares if nothing else has changed.
 */
public record Homecoming(Request request, Terrain terrain, Moves moves) {
  public Verdict judge() {
    Loan loan = moves.loan();
    if (loan == null) {
      return Verdict.SETTLED;
    }
    List<String> back = back(loan);
    if (back.isEmpty()) {
      return barred(loan);
    }
    return switch (asBefore(loan)) {
      case Decision.Unplaced unplaced -> stay(unplaced.message());
      case Decision.Placed placed -> accept(placed, loan, back);
    };
  }

  /**
   * What to remember when no move is made. A lender that is gone, or is due nothing, is let off.
   */
  public Moves remembered() {
    Loan loan = moves.loan();
    return loan != null && judge() instanceof Verdict.Settled
        ? moves.withLoan(rest(loan, back(loan)))
        : moves;
  }

  /** Shares that are still held whole for an earlier move would shrink too soon in another. */
  private List<String> back(Loan loan) {
    return moves.handover() != null
        ? List.of()
        : loan.lenders().stream().filter(name -> isFit(name, loan)).toList();
  }

  private Verdict barred(Loan loan) {
    List<String> barred =
        loan.lenders().stream()
            .filter(name -> !isFit(name, loan))
            .flatMap(name -> member(name).stream())
            .filter(cluster -> cluster.ready() && Maintenance.of(cluster).isEmpty())
            .map(Cluster::name)
            .toList();
    return barred.isEmpty()
        ? Verdict.SETTLED
        : new Verdict.Stay(
            Shares.names(request.current()), "a taint keeps it off " + Prose.list(barred), true);
  }

  private Decision asBefore(Loan loan) {
    List<Target> fit = loan.before().stream().filter(target -> isFit(target.name(), loan)).toList();
    if (fit.equals(loan.before()) && isUnchanged(loan)) {
      return new Decision.Placed(fit, loan.affinity(), List.of());
    }
    Set<String> stillOut = new TreeSet<>(Shares.names(loan.before()));
    Shares.names(fit).forEach(stillOut::remove);
    return terrain.place(request.from(fit, loan.affinity()), stillOut, false);
  }

  /** Dividing anew could differ: static weights would take in a cluster that has joined since. */
  private boolean isUnchanged(Loan loan) {
    int replicas = request.replicas().orElse(0);
    boolean sameSize = loan.before().stream().mapToLong(Target::replicas).sum() == replicas;
    return sameSize
        && loan.placement().equals(Loan.digestOf(request.placement()))
        && loan.before().stream()
            .allMatch(
                target ->
                    member(target.name())
                        .filter(
                            cluster ->
                                Scheduler.selects(request.placement(), cluster)
                                    && cluster.serves(request.kind()))
                        .isPresent());
  }

  private Verdict accept(Decision.Placed placed, Loan loan, List<String> back) {
    List<String> gaining = Shares.gaining(request.current(), placed.targets());
    if (Collections.disjoint(gaining, Shares.names(loan.before()))) {
      return Verdict.SETTLED;
    }
    if (gaining.stream().anyMatch(terrain::isAway)) {
      return stay("a cluster that would gain is not Ready");
    }
    if (!Scheduler.hasRoom(terrain.withOldCopies(request), placed.targets(), terrain.all())) {
      return stay("there is no room for it on " + Prose.list(gaining));
    }
    return new Verdict.Move(
        placed,
        List.of(),
        moves
            .withLoan(rest(loan, back))
            .withHandover(Shares.handover(request.current(), placed.targets())),
        "It moves back to %s after maintenance.".formatted(Prose.list(gaining)));
  }

  private @Nullable Loan rest(Loan loan, List<String> back) {
    return loan.owedTo(
        loan.lenders().stream()
            .filter(name -> !back.contains(name) && member(name).isPresent())
            .toList());
  }

  /**
   * A cordon from before the maintenance did not send the workload away, and does not keep it so.
   */
  private boolean isFit(String name, Loan loan) {
    return request.runsOn(name)
        || member(name)
            .filter(cluster -> cluster.ready() && Maintenance.of(cluster).isEmpty())
            .filter(
                cluster -> loan.cordoned().contains(name) || Scheduler.welcomes(request, cluster))
            .filter(_ -> !terrain.isDue(name) && !terrain.isShunned(name))
            .isPresent();
  }

  private Optional<Cluster> member(String name) {
    return terrain.cluster(name).filter(cluster -> !cluster.object().terminating());
  }

  private Verdict stay(String why) {
    return new Verdict.Stay(Shares.names(request.current()), why, false);
  }
}
