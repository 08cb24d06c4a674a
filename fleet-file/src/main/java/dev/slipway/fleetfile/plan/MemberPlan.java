package dev.slipway.fleetfile.plan;

import static java.util.Objects.requireNonNull;

import dev.slipway.core.finding.Finding;
import dev.slipway.core.json.Json;
import dev.slipway.fleet.api.cluster.Cluster;
import dev.slipway.fleetfile.plan.MemberTask.Action;
import dev.slipway.fleetfile.spec.FleetSpec;
import dev.slipway.fleetfile.spec.MemberSpec;
import dev.slipway.fleetfile.spec.Source;
import dev.slipway.kube.object.KubeObject;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The way from a hub's Clusters to a Fleet's members. A member with an error has no task, and holds
 * up no other.
 */
public record MemberPlan(List<MemberTask> tasks, List<Finding> findings) {
  public static MemberPlan of(
      FleetSpec fleet, List<Cluster> stored, Map<String, Contact> contacts, Set<String> accepted) {
    List<MemberTask> tasks = new ArrayList<>();
    List<Finding> findings = new ArrayList<>();
    stored.stream()
        .filter(it -> isOurs(fleet, it) && !fleet.memberNames().contains(it.name()))
        .forEach(
            it ->
                tasks.add(
                    new MemberTask(
                        it.name(),
                        Action.LEAVE,
                        ". The cluster and its workloads keep running",
                        List.of())));
    for (MemberSpec member : fleet.members()) {
      Contact contact = requireNonNull(contacts.get(member.name()));
      Optional<Cluster> cluster =
          stored.stream().filter(it -> it.name().equals(member.name())).findFirst();
      Optional<MemberTask> task = taskFor(fleet, member, cluster, contact);
      List<Finding> own = new ArrayList<>();
      cluster.ifPresent(
          it ->
              obstacles(fleet, member, it, contact)
                  .forEach(finding -> own.add(finding.at(member.position()).unless(accepted))));
      // One of the folder is yet to be built or mended. Nothing will mend the way to any other.
      if (contact instanceof Contact.Unreached(List<Finding> why)
          && member.source() instanceof Source.Existing
          && task.filter(it -> it.action() != Action.DESCRIBE).isPresent()) {
        why.forEach(finding -> own.add(finding.at(member.source().position())));
      }
      if (contact instanceof Contact.Unreached
          && member.pulls()
          && !member.simulated()
          && own.isEmpty()
          && cluster.filter(Cluster::ready).isPresent()) {
        own.add(
            Finding.warning(
                "agent-not-compared",
                member.name(),
                "The member is Ready, but cannot be reached from here, so its agent may run another image than spec.image.",
                "To change its agent, apply the folder from where its API server can be reached."));
      }
      findings.addAll(own);
      task.filter(_ -> own.stream().noneMatch(Finding::isError)).ifPresent(tasks::add);
    }
    return new MemberPlan(tasks, findings);
  }

  /**
   * For {@code delete}: those with the mark, and those of the folder whose join was cut short
   * before it.
   */
  public static MemberPlan ofRemoval(
      FleetSpec fleet, List<Cluster> stored, Map<String, Contact> contacts) {
    Predicate<Cluster> unmarked =
        cluster ->
            cluster.object().label(FleetSpec.MARK).isEmpty()
                && contacts.get(cluster.name()) instanceof Contact.Reached reached
                && reached.id().equals(cluster.spec().id())
                && fleet.members().stream()
                    .anyMatch(
                        it ->
                            it.name().equals(cluster.name())
                                && !(it.source() instanceof Source.Existing));
    return new MemberPlan(
        stored.stream()
            .filter(it -> isOurs(fleet, it) || unmarked.test(it))
            .map(it -> new MemberTask(it.name(), Action.LEAVE, "", List.of()))
            .toList(),
        List.of());
  }

  public List<Change> changes() {
    return tasks.stream().map(MemberTask::change).toList();
  }

  /**
   * Without the tasks that need these members' own API servers. Nobody leaves while a newcomer
   * cannot join, since that may be its new name.
   */
  public MemberPlan sparing(Set<String> failed) {
    boolean held =
        tasks.stream().anyMatch(it -> it.action() == Action.JOIN && failed.contains(it.name()));
    Predicate<MemberTask> waits = task -> held && task.action() == Action.LEAVE;
    return new MemberPlan(
        tasks.stream()
            .filter(waits.negate())
            .filter(it -> it.action() == Action.DESCRIBE || !failed.contains(it.name()))
            .toList(),
        Stream.concat(
                findings.stream(),
                tasks.stream()
                    .filter(waits)
                    .map(
                        it ->
                            Finding.warning(
                                "leave-held",
                                it.name(),
                                "It stays a member while a new one cannot join.",
                                "Mend the new member, and run the same command again.")))
            .toList());
  }

  private static Optional<MemberTask> taskFor(
      FleetSpec fleet, MemberSpec member, Optional<Cluster> stored, Contact contact) {
    Optional<Description> description =
        Description.of(
            fleet.name(),
            member,
            stored.map(Cluster::object).orElse(new KubeObject(Json.object())));
    List<String> lines = description.map(Description::lines).orElse(List.of());
    BiFunction<Action, String, Optional<MemberTask>> task =
        (action, why) -> Optional.of(new MemberTask(member.name(), action, why, lines));
    Cluster cluster = stored.orElse(null);
    if (cluster == null) {
      return task.apply(Action.JOIN, " in " + member.mode() + " mode");
    }
    if (cluster.object().terminating() || cluster.pulls() != member.pulls()) {
      return task.apply(Action.REJOIN, " in " + member.mode() + " mode");
    }
    if (isAnother(cluster, contact)) {
      return task.apply(Action.REJOIN, ": the cluster was built anew");
    }
    if (!cluster.ready()) {
      return task.apply(Action.REPAIR, ": it is not Ready");
    }
    if (contact instanceof Contact.Reached(String _, String image)) {
      if (member.pulls() && !member.simulated() && !image.equals(fleet.image())) {
        return task.apply(Action.REPAIR, ", with the agent of " + fleet.image());
      }
    } else if (!isOurs(fleet, cluster)) {
      return task.apply(Action.REPAIR, ", if the Cluster of its name is this one");
    }
    return description.flatMap(_ -> task.apply(Action.DESCRIBE, ""));
  }

  private static List<Finding> obstacles(
      FleetSpec fleet, MemberSpec member, Cluster cluster, Contact contact) {
    String owner = cluster.object().label(FleetSpec.MARK);
    // A kubeconfig that leads elsewhere today is more likely a slip than a new cluster.
    boolean replaceable =
        isOurs(fleet, cluster) && !cluster.ready() && !(member.source() instanceof Source.Existing);
    if (isAnother(cluster, contact) && !replaceable && !cluster.object().terminating()) {
      return List.of(
          Finding.error(
              "cluster-name-taken",
              member.name(),
              "The hub's member %s is another cluster than the one that the Fleet names."
                  .formatted(member.name()),
              "Correct the Fleet, or first run `slipway fleet unjoin %s` on that hub."
                  .formatted(member.name())));
    }
    return owner.isEmpty() || isOurs(fleet, cluster)
        ? List.of()
        : List.of(ObjectPlan.anothers("Cluster " + member.name(), owner));
  }

  private static boolean isAnother(Cluster cluster, Contact contact) {
    return contact instanceof Contact.Reached reached
        && !cluster.spec().id().isEmpty()
        && !cluster.spec().id().equals(reached.id());
  }

  private static boolean isOurs(FleetSpec fleet, Cluster cluster) {
    return cluster.object().label(FleetSpec.MARK).equals(fleet.name());
  }
}
