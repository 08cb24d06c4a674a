package dev.slipway.fleetfile.hub;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.plan.Step;
import dev.slipway.core.plan.StepContext;
import dev.slipway.core.plan.Wait;
import dev.slipway.core.text.Prose;
import dev.slipway.fleet.api.cluster.Cluster;
import dev.slipway.fleet.api.work.Binding;
import dev.slipway.fleet.binding.Reach;
import dev.slipway.fleet.rehearsal.Served;
import dev.slipway.fleet.rehearsal.Trial;
import dev.slipway.fleet.template.Ref;
import dev.slipway.fleetfile.folder.HubObject;
import dev.slipway.fleetfile.folder.Stage;
import dev.slipway.fleetfile.plan.Holdings;
import dev.slipway.fleetfile.plan.ObjectPlan;
import dev.slipway.kube.client.ApiException;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.object.Resource;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * The steps of an {@link ObjectPlan}. Each needs the one before, so no workload follows a policy
 * that was refused.
 */
public record Shipment(KubeClient hub, ObjectPlan plan) {
  static final String SUBJECT = "objects";

  private static final Duration DEADLINE = Duration.ofMinutes(5);

  /** All writes. They come before {@link #removals}. */
  public List<Step> writes() {
    List<Step> steps = new ArrayList<>();
    plan.writes().stream()
        .map(Holdings.Wanted::object)
        .collect(
            Collectors.groupingBy(
                it -> Stage.of(it.object().kind()), TreeMap::new, Collectors.toList()))
        .forEach(
            (stage, objects) ->
                steps.add(
                    Step.of(
                        "apply/" + stage,
                        SUBJECT,
                        "Apply " + Prose.list(objects.stream().map(HubObject::ref).toList()),
                        step -> apply(objects, step))));
    return steps;
  }

  /** A definition goes only once the copies of all that it holds have gone. */
  public List<Step> removals() {
    List<Step> steps = new ArrayList<>();
    plan.removals().stream()
        .collect(
            Collectors.partitioningBy(it -> Stage.of(it.resource().kind()) == Stage.DEFINITIONS))
        .forEach(
            (definitions, objects) -> {
              if (!objects.isEmpty()) {
                steps.add(
                    definitions ? steps.size() : 0,
                    Step.of(
                        definitions ? "delete/definitions" : "delete/objects",
                        SUBJECT,
                        "Delete "
                            + Prose.list(objects.stream().map(Holdings.Marked::object).toList()),
                        step -> delete(objects, step)));
              }
            });
    return steps;
  }

  /** Each after the one before it. */
  public static List<Step> chained(List<Step> steps) {
    List<Step> chained = new ArrayList<>();
    steps.forEach(
        step -> chained.add(chained.isEmpty() ? step : step.after(chained.getLast().id())));
    return chained;
  }

  private void apply(List<HubObject> objects, StepContext step) throws InterruptedException {
    List<Resource> defined = new ArrayList<>();
    for (HubObject object : objects) {
      try {
        Resource resource = hub.discovery().require(object.object().kind());
        defined.addAll(
            Served.by(
                hub.applyAs(
                    Stocktaking.MANAGER,
                    resource,
                    object.scoped(resource.namespaced()).object().json())));
      } catch (ApiException e) {
        if (!Trial.isRefusal(e)) {
          throw e;
        }
        step.report(Stocktaking.refusal(object, e));
      }
    }
    if (!defined.isEmpty()) {
      step.await(
          new Wait(
              "the hub to serve the new kinds",
              DEADLINE,
              () ->
                  defined.stream()
                      .filter(it -> hub.discovery().find(it.kind()).isEmpty())
                      .findFirst()
                      .map(it -> Wait.Sighting.notYet(it.kind() + " is not served"))
                      .orElse(Wait.Sighting.READY)));
    }
  }

  private void delete(List<Holdings.Marked> objects, StepContext step) throws InterruptedException {
    for (Holdings.Marked marked : objects) {
      try {
        hub.delete(marked.resource(), marked.object());
      } catch (ApiException e) {
        if (!Trial.isRefusal(e)) {
          throw e;
        }
        throw new Failure(
            Finding.error(
                "object-refused",
                marked.object().toString(),
                Trial.refusal(marked.object(), e),
                "Lift what protects it, or put it back in the folder."),
            e);
      }
    }
    Set<Ref> deleted = objects.stream().map(it -> Ref.of(it.object())).collect(Collectors.toSet());
    step.await(new Wait("their copies to go", DEADLINE, () -> copiesOf(deleted)));
  }

  /** A member that is away loses its copies when it is back, and holds up nobody till then. */
  private Wait.Sighting copiesOf(Set<Ref> deleted) {

    Set<String> ready =
        Membership.stored(hub).stream()
            .filter(Cluster::ready)
            .map(Cluster::name)
            .collect(Collectors.toSet());
    List<Binding> bindings = Verification.bindings(hub);
    // Such a namespace cannot end before that member is back.
    Set<String> heldOpen =
        bindings.stream()
            .filter(it -> !ready.containsAll(Reach.involved(it.spec())))
            .map(it -> it.object().namespace())
            .collect(Collectors.toSet());
    for (Binding binding : bindings) {
      Ref ref = Ref.of(binding);
      Set<String> involved = Reach.involved(binding.spec());
      Set<String> left =
          new TreeSet<>(ready.containsAll(involved) ? involved : Reach.reported(binding));
      left.retainAll(ready);
      if (deleted.contains(ref)
          && !left.isEmpty()
          && !(ref.is(Resource.NAMESPACES.kind()) && heldOpen.contains(ref.name()))) {
        return Wait.Sighting.notYet(ref + " is still on " + Prose.list(left));
      }
    }
    return Wait.Sighting.READY;
  }
}
