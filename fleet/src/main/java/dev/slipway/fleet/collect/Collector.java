package dev.slipway.fleet.collect;

import static java.util.Objects.requireNonNull;

import dev.slipway.core.json.Json;
import dev.slipway.fleet.api.Marks;
import dev.slipway.fleet.api.work.Binding;
import dev.slipway.fleet.api.work.BindingStatus;
import dev.slipway.fleet.binding.Board;
import dev.slipway.fleet.binding.Delivery;
import dev.slipway.fleet.binding.HubView;
import dev.slipway.fleet.binding.Interpreted;
import dev.slipway.fleet.kinds.Undecided;
import dev.slipway.fleet.template.Content;
import dev.slipway.fleet.template.Ref;
import dev.slipway.fleet.template.Templates;
import dev.slipway.kube.client.ApiException;
import dev.slipway.kube.control.Events;
import dev.slipway.kube.control.Haste;
import dev.slipway.kube.control.Outcome;
import dev.slipway.kube.control.Pace;
import dev.slipway.kube.control.WorkQueue;
import dev.slipway.kube.object.Condition;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/**
 * Writes a workload's Works, its binding's status and its template's status. It waits until every
 * member has reported and a moment more, so that many reports cost one write, and a restart none.
 */
public final class Collector implements AutoCloseable {
  private static final int WORKERS = 8;

  private static final Duration MERGE_WINDOW = Duration.ofMillis(150);

  private final HubView hub;
  private final Board board;
  private final DerivedWorks works;
  private final Events events;
  private final WorkQueue<Ref> queue = new WorkQueue<>("collect");

  public Collector(HubView hub, Board board, Works works, Events events) {
    this.hub = hub;
    this.board = board;
    this.works = new DerivedWorks(works, hub.templates());
    this.events = events;
    board.onPost(this::soonIfComplete);
    board.onReport(this::soonIfComplete);
    hub.templates().onStatusChange(this::soon);
    hub.templates()
        .onEdit(
            ref -> {
              // A status waits for marks that were put off.
              soon(ref);
              // Works wait for their cluster's namespace.
              if (ref.is(Resource.NAMESPACES.kind())
                  && ref.name().startsWith(Marks.EXECUTION_PREFIX)) {
                hub.bindings()
                    .on(ref.name().substring(Marks.EXECUTION_PREFIX.length()))
                    .forEach(binding -> soon(Ref.of(binding)));
              }
            });
    hub.bindings()
        .listen((_, before, after) -> soon(Ref.of(requireNonNull(after == null ? before : after))));
    works
        .cache()
        .listen(
            (_, before, after) -> {
              Ref template = requireNonNull(after == null ? before : after).template();
              if (template != null) {
                soon(template);
              }
            });
  }

  /** Call it once bindings and Works are all known. */
  public void start() {
    queue.start(Pace.atMost(WORKERS).and(board.rush()), this::reconcile);
  }

  @Override
  public void close() {
    queue.close();
  }

  private void soon(Ref ref) {
    queue.addAfter(ref, MERGE_WINDOW);
  }

  private void soonIfComplete(Ref ref, Board.Entry entry) {
    if (entry.complete()) {
      // What has finished gives its quota back only through its binding's status.
      boolean awaited = !hub.policies().quotasIn(ref.namespace()).isEmpty();
      queue.addAfter(ref, MERGE_WINDOW, awaited ? Haste.URGENT : entry.haste());
    }
  }

  private Outcome reconcile(Ref ref) {
    Optional<Binding> binding = hub.bindings().of(ref);
    if (binding.isEmpty()) {
      works.deleteAll(ref);
      return Outcome.DONE;
    }
    Board.Entry entry = board.get(ref).orElse(null);
    // A posting that is behind its binding is about to be replaced.
    if (entry == null
        || !entry.complete()
        || !Content.same(entry.workload().binding().object(), binding.get().object())) {
      return Outcome.DONE;
    }
    if (binding.get().object().terminating()
        && entry.deliveries().values().stream().allMatch(Delivery.REMOVED::equals)) {
      return Outcome.DONE;
    }
    try {
      works.sync(ref, entry);
    } catch (Undecided e) {
      // The dispatcher has asked the same, and tells of a failure.
      e.whenWorthAsking(() -> soon(ref));
    } finally {
      writeStatuses(ref, entry, binding.get());
    }
    return Outcome.DONE;
  }

  private void writeStatuses(Ref ref, Board.Entry entry, Binding binding) {
    KubeObject posted = entry.workload().template();
    Optional<KubeObject> template =
        posted != null
                && hub.templates().find(posted.kind(), posted.key())
                    instanceof Templates.Lookup.Found(KubeObject found)
                && Content.same(posted, found)
            ? Optional.of(found)
            : Optional.empty();
    Optional<String> failure = Statuses.ruleFailure(entry);
    Optional<ObjectNode> aggregated = Optional.empty();
    try {
      // Sums that lack a member would look like lost replicas.
      if (entry.deliveries().values().stream().allMatch(delivery -> delivery.trouble().isEmpty())) {
        aggregated = template.flatMap(it -> Statuses.ofTemplate(entry, it));
      }
    } catch (Undecided e) {
      e.whenWorthAsking(() -> soon(ref));
      failure = failure.or(() -> e.pending() ? Interpreted.failure(binding) : Optional.of(e.why()));
    }
    BindingStatus status = Statuses.ofBinding(entry, binding, failure, Instant.now());
    if (!Json.same(status, binding.status())) {
      hub.bindings().writeStatus(binding, status);
    }
    if (template.isPresent()) {
      failure.ifPresent(why -> events.warn(template.get(), Interpreted.REASON, why));
      warn(entry, template.get());
      aggregated.ifPresent(it -> writeStatus(template.get(), it));
    }
  }

  private void writeStatus(KubeObject template, ObjectNode status) {
    try {
      hub.templates().writeStatus(template, status);
    } catch (ApiException e) {
      if (e.status() != 422) {
        throw e;
      }
      events.warn(
          template,
          "StatusRefused",
          "The members' statuses add up to one that its kind does not allow: " + e.getMessage());
    }
  }

  /** Only problems are worth an Event. */
  private void warn(Board.Entry entry, KubeObject template) {
    Condition scheduled = entry.workload().scheduled();
    if (scheduled != null && !scheduled.holds() && !scheduled.reason().equals(Interpreted.REASON)) {
      events.warn(template, "ScheduleBindingFailed", scheduled.message());
    }
    entry
        .deliveries()
        .forEach(
            (cluster, delivery) -> {
              if (delivery.state() == Delivery.State.FAILED) {
                events.warn(template, "SyncFailed", cluster + ": " + delivery.message());
              }
            });
  }
}
