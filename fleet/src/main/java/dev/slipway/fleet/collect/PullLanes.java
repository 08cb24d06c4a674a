package dev.slipway.fleet.collect;

import static java.util.Objects.requireNonNull;

import dev.slipway.core.json.Json;
import dev.slipway.fleet.api.cluster.Cluster;
import dev.slipway.fleet.api.work.WorkSpec;
import dev.slipway.fleet.binding.Board;
import dev.slipway.fleet.binding.Delivery;
import dev.slipway.fleet.binding.HubView;
import dev.slipway.fleet.binding.Workload;
import dev.slipway.fleet.dispatch.Errand;
import dev.slipway.fleet.kinds.Undecided;
import dev.slipway.fleet.member.Members;
import dev.slipway.fleet.render.Rendering;
import dev.slipway.fleet.template.Ref;
import dev.slipway.kube.client.ApiException;
import dev.slipway.kube.control.Haste;
import dev.slipway.kube.control.Outcome;
import dev.slipway.kube.control.WorkQueue;
import dev.slipway.kube.object.Condition;
import dev.slipway.kube.object.Resource;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * The way to pull members: each errand is written into a Work, and the agent's answer is read from
 * its status. Only the hub is called, so all of them share one queue.
 *
 * <p>A Work that is gone means nothing to an agent. It deletes a copy only on the order Remove.
 */
public final class PullLanes implements AutoCloseable {
  private static final int WORKERS = 8;
  private static final Outcome LOOK_AGAIN = Outcome.again(Duration.ofMillis(500));

  /** Statuses and rollouts wait for every member's word, so one that stays out is said for it. */
  private static final Duration OVERDUE = Duration.ofSeconds(10);

  private record Trip(String cluster, Ref ref) {}

  /** When a posting was first left without an answer. */
  private record Question(long edition, long askedNanos) {}

  private final Members members;
  private final Board board;
  private final Works works;
  private final Predicate<String> heard;
  private final Map<Trip, Question> unanswered = new ConcurrentHashMap<>();
  private final DerivedWorks derived;
  private final WorkQueue<Trip> queue = new WorkQueue<>("pull lanes");
  private final WorkQueue<String> changed = new WorkQueue<>("pull members");

  /**
   * Does nothing until it is started.
   *
   * @param heard whether a cluster's agent is known to be alive, so that its answers are current
   */
  public PullLanes(HubView hub, Board board, Works works, Predicate<String> heard) {
    this.heard = heard;
    members = hub.members();
    this.board = board;
    this.works = works;
    derived = new DerivedWorks(works, hub.templates());
    board.onPost(
        (ref, entry) ->
            entry
                .workload()
                .clusters()
                .keySet()
                .forEach(cluster -> add(cluster, ref, entry.haste())));
    works
        .cache()
        .listen(
            (_, before, after) -> {
              Work work = requireNonNull(after == null ? before : after);
              Ref template = work.template();
              if (template != null) {
                work.cluster().ifPresent(cluster -> add(cluster, template, Haste.ROUTINE));
              }
            });
    members
        .clusters()
        .listen(
            (key, before, after) -> {
              if (after != null
                  && after.pulls()
                  && (before == null
                      || !before.pulls()
                      || !whyAway(before).equals(whyAway(after)))) {
                changed.add(key.name());
              }
            });
  }

  /** Call it once all Works are known. */
  public void start() {
    queue.start(WORKERS, this::reconcile);
    changed.start(
        1,
        cluster -> {
          board
              .matching(workload -> workload.clusters().containsKey(cluster))
              .forEach(ref -> add(cluster, ref, Haste.ROUTINE));
          return Outcome.DONE;
        });
  }

  @Override
  public void close() {
    changed.close();
    queue.close();
  }

  private void add(String cluster, Ref ref, Haste haste) {
    members
        .cluster(cluster)
        .filter(Cluster::pulls)
        .ifPresent(_ -> queue.add(new Trip(cluster, ref), haste));
  }

  private static Optional<String> whyAway(Cluster cluster) {
    String reason =
        Condition.find(cluster.status().conditions(), "Ready")
            .map(it -> " " + it.message())
            .orElse("");
    return cluster.ready() ? Optional.empty() : Optional.of("The cluster is not Ready." + reason);
  }

  private Outcome reconcile(Trip trip) {
    Question earlier = unanswered.remove(trip);
    Board.Entry entry = board.get(trip.ref()).orElse(null);
    Cluster cluster = members.cluster(trip.cluster()).filter(Cluster::pulls).orElse(null);
    if (entry == null
        || cluster == null
        || entry.workload().orderFor(trip.cluster()) == Workload.Order.NONE
        || entry.deliveryTo(trip.cluster()).equals(Optional.of(Delivery.REMOVED))) {
      return Outcome.DONE;
    }
    Consumer<Delivery> report =
        delivery -> board.report(trip.ref(), entry.edition(), trip.cluster(), delivery);
    Optional<Work> stored =
        works.derivedFrom(trip.ref()).stream()
            .filter(work -> work.cluster().equals(Optional.of(trip.cluster())))
            .findFirst();
    Optional<String> away = whyAway(cluster);
    if (away.isPresent()) {
      report.accept(Delivery.waiting(away.get(), null));
      // An agent that returns then finds no old order to carry out, and no old answer counts.
      stored.ifPresent(
          work -> reorder(work, WorkSpec.Order.KEEP, entry.workload(), trip.cluster()));
      return Outcome.DONE;
    }
    if (!heard.test(trip.cluster())) {
      return LOOK_AGAIN;
    }
    if (!derived.takesWorks(trip.cluster())) {
      report.accept(
          Delivery.waiting("The namespace of the cluster's Works is being made anew.", null));
      return LOOK_AGAIN;
    }
    // The copy stays, and its Work is written again once this one has gone.
    Optional<Delivery> answer =
        stored.filter(work -> work.object().terminating()).isPresent()
            ? Optional.empty()
            : send(trip, entry.workload(), stored, report);
    answer.ifPresent(report);
    return answer.isPresent() ? Outcome.DONE : awaitAnswer(trip, entry.edition(), earlier, report);
  }

  private Outcome awaitAnswer(
      Trip trip, long edition, @Nullable Question earlier, Consumer<Delivery> report) {
    Question question =
        earlier != null && earlier.edition() == edition
            ? earlier
            : new Question(edition, System.nanoTime());
    Duration left = OVERDUE.minusNanos(System.nanoTime() - question.askedNanos());
    if (left.isPositive()) {
      unanswered.put(trip, question);
      return Outcome.again(left);
    }
    report.accept(Delivery.waiting("Its agent has not answered the Work yet.", null));
    return Outcome.DONE;
  }

  /** Returns the agent's answer, if it has given one to this very order. */
  private Optional<Delivery> send(
      Trip trip, Workload workload, Optional<Work> stored, Consumer<Delivery> report) {
    try {
      return switch (Errand.of(workload, trip.cluster())) {
        case Errand.Run(Rendering.Manifest manifest) ->
            Receipt.read(
                derived.store(
                    trip.ref(), workload, trip.cluster(), stored, manifest, WorkSpec.Order.RUN));
        case Errand.Remove _ -> Receipt.read(order(trip, workload, stored, WorkSpec.Order.REMOVE));
        case Errand.Keep(Delivery.State state, String why) ->
            Receipt.read(order(trip, workload, stored, WorkSpec.Order.KEEP))
                .map(answer -> new Delivery(state, why, null, answer.account()));
      };
    } catch (Undecided e) {
      e.whenWorthAsking(() -> queue.add(trip));
      return e.pending() ? Optional.empty() : Optional.of(Delivery.undecided(e, null));
    } catch (ApiException e) {
      if (!e.conflict()) {
        // Only a Work that is too large or invalid is the workload's own fault.
        Delivery.State state =
            List.of(400, 413, 422).contains(e.status())
                ? Delivery.State.FAILED
                : Delivery.State.WAITING;
        report.accept(new Delivery(state, "Its Work cannot be stored: " + e.getMessage(), null));
      }
      throw e;
    }
  }

  /**
   * For orders that need no manifest: the last one stays, or else one that merely names the copy.
   */
  private Work order(Trip trip, Workload workload, Optional<Work> stored, WorkSpec.Order order) {
    Errand.Terms terms = Errand.Terms.of(workload, trip.cluster());
    if (stored.flatMap(work -> Work.ownerOf(work.object())).equals(Optional.of(terms.owner()))) {
      return reorder(stored.orElseThrow(), order, workload, trip.cluster());
    }
    ObjectNode name =
        new Resource(workload.kind(), "", !trip.ref().namespace().isEmpty())
            .blank(trip.ref().key());
    name.withObject("/metadata/labels").put(terms.owner().getKey(), terms.owner().getValue());
    return derived.store(
        trip.ref(),
        workload,
        trip.cluster(),
        stored,
        new Rendering.Manifest(name, List.of()),
        order);
  }

  private Work reorder(Work work, WorkSpec.Order order, Workload workload, String cluster) {
    Errand.Terms terms = Errand.Terms.of(workload, cluster);
    WorkSpec wanted =
        new WorkSpec(
            null, terms.suspended(), terms.preserve(), order, workload.rules().forAgents());
    if (work.spec().equals(wanted)) {
      return work;
    }
    return works.amend(
        work,
        Json.object()
            .putNull("rules")
            .putNull("suspendDispatching")
            .putNull("preserveResourcesOnDeletion")
            .setAll(Json.objectOf(wanted)));
  }
}
