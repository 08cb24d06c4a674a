package dev.slipway.fleet.dispatch;

import static java.util.Objects.requireNonNull;

import dev.slipway.fleet.binding.Board;
import dev.slipway.fleet.binding.Delivery;
import dev.slipway.fleet.binding.Workload;
import dev.slipway.fleet.member.Members;
import dev.slipway.fleet.template.Content;
import dev.slipway.fleet.template.Ref;
import dev.slipway.kube.control.Haste;
import dev.slipway.kube.control.Outcome;
import dev.slipway.kube.control.WorkQueue;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.Kind;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One member's own queue and workers, so that a slow member holds up no other. */
final class Lane implements AutoCloseable, Link.Listener {

  /** Merges a copy's quick changes, and slows a fight with something that keeps undoing ours. */
  private static final Duration SETTLE = Duration.ofMillis(100);

  private final String cluster;
  private final Board board;
  private final Link link;
  private final Link.Listener others;
  private final WorkQueue<Ref> queue;

  Lane(
      String cluster,
      Members.Access access,
      Board board,
      Link.Listener others,
      Runnable confirmLead) {
    this.cluster = cluster;
    this.board = board;
    this.others = others;
    link = new Link(access, this, confirmLead);
    queue = new WorkQueue<>("dispatch to " + cluster);
  }

  void start() {
    queue.start(link.pace(), this::reconcile);
    enqueue(_ -> true);
  }

  Link link() {
    return link;
  }

  void add(Ref ref, Haste haste) {
    queue.add(ref, haste);
  }

  @Override
  public void copyChanged(Ref ref, KubeObject copy) {
    queue.addAfter(ref, SETTLE);
    if (ref.is(Resource.NAMESPACES.kind())) {
      // Objects that were sent ahead of their namespace have failed.
      queue.retryFailed();
    }
    others.copyChanged(ref, copy);
  }

  @Override
  public void kindChanged(Kind kind) {
    enqueue(workload -> Ref.of(workload.binding()).is(kind));
    others.kindChanged(kind);
  }

  @Override
  public void close() {
    queue.close();
    link.close();
  }

  private void enqueue(Predicate<Workload> test) {
    board
        .matching(workload -> workload.clusters().containsKey(cluster) && test.test(workload))
        .forEach(ref -> board.get(ref).ifPresent(entry -> queue.add(ref, entry.haste())));
  }

  private Outcome reconcile(Ref ref) {
    Board.Entry entry = board.get(ref).orElse(null);
    if (entry == null || entry.workload().orderFor(cluster) == Workload.Order.NONE) {
      return Outcome.DONE;
    }
    Consumer<Delivery> report = delivery -> board.report(ref, entry.edition(), cluster, delivery);
    Workload workload = entry.workload();
    boolean removing = workload.orderFor(cluster) == Workload.Order.REMOVE;
    Link.Availability reach = link.reach(workload.kind(), removing);
    if (reach instanceof Link.Availability.Pending && entry.haste() != Haste.ROUTINE && !removing) {
      reach = link.reachAhead(workload.kind(), ref.key());
    }
    if (reach instanceof Link.Availability.Open(Copies copies)) {
      new Attempt(copies, ref.key(), workload::rules, report, () -> queue.add(ref))
          .make(() -> deliver(ref.key(), entry, copies));
      boolean unwatched =
          workload.orderFor(cluster) == Workload.Order.RUN && copies.seen(ref.key()) == null;
      return unwatched ? Outcome.again(Copies.FOREIGN_CHECK) : Outcome.DONE;
    }
    reach.foregone(workload.kind(), removing).ifPresent(report);
    return Outcome.DONE;
  }

  private Delivery deliver(Key key, Board.Entry entry, Copies copies) {
    Workload workload = entry.workload();
    KubeObject copy = copies.seen(key);
    Delivery last = entry.deliveryTo(cluster).orElse(null);
    Workload.Order order = workload.orderFor(cluster);
    if (order == Workload.Order.RUN && isAsApplied(copy, last)) {
      return Delivery.applied(requireNonNull(copy));
    }
    if (order == Workload.Order.REMOVE && Delivery.REMOVED.equals(last)) {
      return Delivery.REMOVED;
    }
    return Errand.of(workload, cluster).carryOut(copies, key, Errand.Terms.of(workload, cluster));
  }

  /** Most changes to a copy are to its status, and need no rendering. */
  private static boolean isAsApplied(@Nullable KubeObject copy, @Nullable Delivery last) {
    return copy != null
        && last != null
        && last.isApplied()
        && Content.same(copy, requireNonNull(last.copy()));
  }
}
