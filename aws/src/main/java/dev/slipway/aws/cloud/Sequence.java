package dev.slipway.aws.cloud;

import dev.slipway.aws.cloud.design.Design;
import dev.slipway.aws.cloud.kinds.Kinds;
import dev.slipway.aws.cloud.kinds.Servers;
import dev.slipway.aws.cloud.kinds.Templates;
import dev.slipway.aws.cloud.resource.Found;
import dev.slipway.aws.cloud.resource.Key;
import dev.slipway.aws.cloud.resource.Known;
import dev.slipway.aws.cloud.resource.Mark;
import dev.slipway.aws.cloud.resource.Outline;
import dev.slipway.aws.cloud.resource.Planner;
import dev.slipway.aws.spec.AwsCluster;
import dev.slipway.aws.spec.GroupRole;
import dev.slipway.aws.spec.InstanceGroup;
import dev.slipway.aws.spec.Names;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.text.Prose;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Decides what must wait for a rolling update. No worker may be newer than a control plane, and
 * nothing may be taken from under an instance that still runs. Pure.
 */
record Sequence(
    AwsCluster cluster,
    Mark mark,
    Design design,
    List<Found<?>> found,
    List<Found<Servers.State>> instances) {

  Outline outline() {
    Outline free = plan(Planner.Restraint.NONE);
    Known known = new Known(free.kept());
    Set<Key> held =
        cluster.groupsIn(GroupRole.CONTROL_PLANE).stream()
                .anyMatch(it -> hasOldInstances(it, known))
            ? cluster.groupsIn(GroupRole.NODE).stream()
                .map(this::template)
                .collect(Collectors.toSet())
            : Set.of();
    boolean old = cluster.groups().stream().anyMatch(it -> hasOldInstances(it, known));
    return old ? plan(new Planner.Restraint(held, true)) : free;
  }

  static List<Finding> notes(AwsCluster cluster, Outline outline) {
    List<Finding> notes = new ArrayList<>();
    String fix =
        "Run apply without --no-wait, which replaces the instances and then does the rest.";
    if (!outline.held().isEmpty()) {
      notes.add(
          Finding.info(
              "aws-workers-held",
              cluster.name(),
              "The new launch template of %s is made once all control planes are replaced."
                  .formatted(Prose.list(outline.held().stream().map(Key::name).toList())),
              fix));
    }
    if (!outline.postponed().isEmpty()) {
      notes.add(
          Finding.info(
              "aws-removal-postponed",
              cluster.name(),
              "These are no longer wanted, and stay until the old instances are replaced: %s."
                  .formatted(Prose.list(outline.postponed())),
              fix));
    }
    return notes;
  }

  private Outline plan(Planner.Restraint restraint) {
    List<Found<?>> designed =
        Stream.concat(
                found.stream().filter(it -> Kinds.DESIGNED.contains(it.kind())),
                instances.stream().filter(this::isOfDroppedGroup))
            .toList();
    return Planner.apply(mark, design.resources(), designed, Kinds.STAGES, restraint);
  }

  /** Its group would not take it along if a rolling update has detached it. */
  private boolean isOfDroppedGroup(Found<Servers.State> instance) {
    String group = instance.tags().get(Names.GROUP_TAG);
    return group != null && cluster.group(group).isEmpty();
  }

  private boolean hasOldInstances(InstanceGroup group, Known known) {
    return instances.stream()
        .filter(
            it ->
                group.name().equals(it.tags().get(Names.GROUP_TAG))
                    && Servers.isAlive(it.state().instance()))
        .anyMatch(
            it ->
                !known.id(template(group)).equals(it.tags().get(Servers.TEMPLATE_TAG))
                    || !design.subnetIds(group, known).contains(it.state().instance().subnetId()));
  }

  private Key template(InstanceGroup group) {
    return Templates.KIND.key(cluster.names().group(group));
  }
}
