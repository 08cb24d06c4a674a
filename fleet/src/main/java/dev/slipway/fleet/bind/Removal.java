package dev.slipway.fleet.bind;

import dev.slipway.core.json.Json;
import dev.slipway.fleet.api.work.Binding;
import dev.slipway.fleet.api.work.BindingSpec;
import dev.slipway.fleet.binding.Board;
import dev.slipway.fleet.binding.Delivery;
import dev.slipway.fleet.binding.HubView;
import dev.slipway.fleet.binding.Workload;
import dev.slipway.fleet.claim.Propagation;
import dev.slipway.fleet.template.Content;
import dev.slipway.fleet.template.Ref;
import dev.slipway.fleet.template.Templates;
import dev.slipway.kube.control.Outcome;
import dev.slipway.kube.control.Pace;
import dev.slipway.kube.control.WorkQueue;
import dev.slipway.kube.object.KubeObject;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Sees a deleted binding's copies off, and then lets it go. */
final class Removal implements AutoCloseable {
  private static final int WORKERS = 3;

  private final HubView hub;
  private final Board board;
  private final Claiming claiming;
  private final Situations situations;
  private final SpecEdits edits;

  /** Bindings that have no copy left, and that nobody waits for. */
  private final WorkQueue<Ref> spent = new WorkQueue<>("spent bindings");

  Removal(HubView hub, Board board, Claiming claiming, Situations situations, SpecEdits edits) {
    this.hub = hub;
    this.board = board;
    this.claiming = claiming;
    this.situations = situations;
    this.edits = edits;
  }

  void start() {
    spent.start(Pace.atMost(WORKERS).and(board.rush()), this::releaseSpent);
  }

  @Override
  public void close() {
    spent.close();
  }

  void advance(Ref ref, Binding binding) {
    // The policy is still heard: it may lift a suspension, or have asked to preserve just before.

    Settings settings =
        ClaimMarks.holderOf(binding.object())
            .flatMap(uid -> hub.policies().holder(uid, ref))
            .map(policy -> Settings.of(policy.spec()))
            .orElse(Settings.NONE);
    BindingSpec.Suspension suspension = settings.suspensionWith(false);
    boolean preserve = settings.preserve() || binding.spec().preserveResourcesOnDeletion();
    if (!Objects.equals(suspension, binding.spec().suspension())
        || preserve != binding.spec().preserveResourcesOnDeletion()) {
      edits.changeSpec(
          binding,
          spec ->
              spec.put("preserveResourcesOnDeletion", preserve)
                  .set("suspension", suspension == null ? null : Json.tree(suspension)));
      return;
    }
    Board.Entry entry =
        board.post(
            ref, new Workload(binding, null, List.of(), situations.tended(ref, binding), null, ""));
    if (isSpent(entry) && board.rush().isOn() && !isInTheWay(ref, binding)) {
      spent.add(ref);
    } else if (isSpent(entry) || (entry.complete() && handOver(ref, entry))) {
      hub.bindings().release(binding);
    } else {
      edits.forgetLeavers(binding, entry.workload().clusters()::containsKey);
    }
  }

  /** Until it is gone, a binding holds its name, its quota and its place in a group. */
  private boolean isInTheWay(Ref ref, Binding binding) {
    return !(hub.templates().find(ref) instanceof Templates.Lookup.Absent)
        || binding.spec().workloadAffinityGroups() != null
        || !hub.policies().quotasIn(ref.namespace()).isEmpty();
  }

  private Outcome releaseSpent(Ref ref) {
    Board.Entry entry = board.get(ref).filter(Removal::isSpent).orElse(null);
    hub.bindings()
        .of(ref)
        .filter(binding -> binding.object().terminating())
        .filter(
            binding ->
                entry != null
                    && Content.same(binding.object(), entry.workload().binding().object()))
        .ifPresent(hub.bindings()::release);
    return Outcome.DONE;
  }

  private static boolean isSpent(Board.Entry entry) {
    return entry.complete()
        && entry.deliveries().values().stream().allMatch(Delivery.REMOVED::equals);
  }

  /** Leaves the copies that cannot be removed now to the binding that waits for this one's name. */
  private boolean handOver(Ref ref, Board.Entry removal) {
    Optional<Leftovers> leftovers = Leftovers.of(removal);
    if (leftovers.isEmpty()
        || !(hub.templates().find(ref) instanceof Templates.Lookup.Found(KubeObject template))
        || template.terminating()
        || Propagation.whyNever(template).isPresent()) {
      return false;
    }
    Optional<Claiming.Claimed> heir =
        claiming
            .settle(template, Optional.empty())
            .filter(claimed -> Draft.of(situations.of(ref, claimed, Optional.empty())).isPresent());
    heir.ifPresent(claimed -> leftovers.get().noteOn(claimed.template(), hub.templates()));
    return heir.isPresent();
  }
}
