package dev.slipway.fleet.dispatch;

import static java.util.Objects.requireNonNull;

import dev.slipway.fleet.binding.Board;
import dev.slipway.fleet.binding.Delivery;
import dev.slipway.fleet.binding.Workload;
import dev.slipway.fleet.member.Members;
import dev.slipway.fleet.render.Renderer;
import dev.slipway.fleet.render.Rendering;
import dev.slipway.fleet.template.Content;
import dev.slipway.fleet.template.Ref;
import dev.slipway.kube.client.ApiException;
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
import tools.jackson.databind.node.ObjectNode;

/** One member's own queue and workers, so that a slow member holds up no other. */
final class Lane implements AutoCloseable, Link.Listener {
  private static final int WORKERS = 8;

  /** Merges a copy's quick changes, and slows a fight with something that keeps undoing ours. */
  private static final Duration SETTLE = Duration.ofMillis(100);

  private final String cluster;
  private final Board board;
  private final Link link;
  private final Link.Listener others;
  private final WorkQueue<Ref> queue;

  Lane(String cluster, Members.Access access, Board board, Link.Listener others) {
    this.cluster = cluster;
    this.board = board;
    this.others = others;
    link = new Link(access, this);
    queue = new WorkQueue<>("dispatch to " + cluster);
  }

  void start() {
    queue.start(WORKERS, this::reconcile);
    enqueue(_ -> true);
  }

  Link link() {
    return link;
  }

  void add(Ref ref) {
    queue.add(ref);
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
        .forEach(queue::add);
  }

  private Outcome reconcile(Ref ref) {
    Board.Entry entry = board.get(ref).orElse(null);
    if (entry == null || entry.workload().orderFor(cluster) == Workload.Order.NONE) {
      return Outcome.DONE;
    }
    Consumer<Delivery> report = delivery -> board.report(ref, entry.edition(), cluster, delivery);
    Workload workload = entry.workload();
    boolean removing = workload.orderFor(cluster) == Workload.Order.REMOVE;
    switch (removing ? link.reachAnyVersion(workload.kind()) : link.reach(workload.kind())) {
      case Link.Availability.Pending _ -> {}
      case Link.Availability.Closed(String why) -> report.accept(Delivery.waiting(why, null));
      case Link.Availability.NotServed _ ->
          report.accept(
              removing ? Delivery.REMOVED : Delivery.failed(Link.notServed(workload.kind()), null));
      case Link.Availability.Open(Copies copies) -> {
        return carryOut(ref.key(), entry, copies, report);
      }
    }
    return Outcome.DONE;
  }

  private Outcome carryOut(Key key, Board.Entry entry, Copies copies, Consumer<Delivery> report) {
    try {
      Delivery delivery = deliver(key, entry, copies);
      report.accept(delivery);
      boolean unwatched =
          entry.workload().orderFor(cluster) == Workload.Order.RUN && copies.seen(key) == null;
      return unwatched ? Outcome.again(Copies.FOREIGN_CHECK) : Outcome.DONE;
    } catch (ApiException e) {
      if (!e.conflict()) {
        report.accept(Delivery.failed(e.getMessage(), copies.seen(key)));
      }
      throw e;
    }
  }

  private Delivery deliver(Key key, Board.Entry entry, Copies copies) {
    Workload workload = entry.workload();
    KubeObject copy = copies.seen(key);
    Delivery last = entry.deliveryTo(cluster).orElse(null);
    return switch (workload.orderFor(cluster)) {
      case RUN ->
          isAsApplied(copy, last)
              ? Delivery.applied(requireNonNull(copy))
              : run(workload, copies, copy);
      case KEEP, NONE -> Delivery.waiting("This copy goes once its replacements run.", copy);
      case REMOVE ->
          Delivery.REMOVED.equals(last) ? Delivery.REMOVED : remove(key, workload, copies);
    };
  }

  /** Most changes to a copy are to its status, and need no rendering. */
  private static boolean isAsApplied(@Nullable KubeObject copy, @Nullable Delivery last) {
    return copy != null
        && last != null
        && last.isApplied()
        && Content.same(copy, requireNonNull(last.copy()));
  }

  private Delivery run(Workload workload, Copies copies, @Nullable KubeObject copy) {
    String heldBack = workload.heldBackFrom(cluster);
    if (!heldBack.isEmpty()) {
      return Delivery.waiting(heldBack, copy);
    }
    return switch (Renderer.render(workload, cluster)) {
      case Rendering.Blocked(String why) -> Delivery.failed(why, copy);
      case Rendering.Manifest(ObjectNode manifest, _) ->
          workload.suspendedOn(cluster)
              ? copies.compare(manifest)
              : copies.put(manifest, workload.ownerLabel());
    };
  }

  private Delivery remove(Key key, Workload workload, Copies copies) {
    if (workload.suspendedOn(cluster) && copies.holds(key, workload.ownerLabel())) {
      return Delivery.waiting(
          "Dispatching is suspended, so this copy is not removed yet.", copies.seen(key));
    }
    copies.remove(
        key, workload.ownerLabel(), workload.binding().spec().preserveResourcesOnDeletion());
    return Delivery.REMOVED;
  }
}
