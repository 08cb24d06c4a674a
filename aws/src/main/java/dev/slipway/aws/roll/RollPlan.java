package dev.slipway.aws.roll;

import dev.slipway.aws.spec.AwsCluster;
import dev.slipway.aws.spec.GroupRole;
import dev.slipway.aws.spec.RollingUpdate;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.text.Prose;
import dev.slipway.core.text.Spelling;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * Which instances a rolling update replaces, why, and in which waves. Pure. Bastions come first,
 * then the control planes one at a time, then the workers.
 *
 * @param reasons by instance
 * @param idle those among them that serve nothing, and so need not be well for the roll to go on
 */
public record RollPlan(
    List<Wave> waves, Map<String, List<String>> reasons, Set<String> idle, List<Finding> findings) {
  public static RollPlan of(Census census, RollOptions options) {
    List<Wave> waves = new ArrayList<>();
    Map<String, List<String>> reasons = new LinkedHashMap<>();
    Set<String> idle = new TreeSet<>();
    for (Census.Group group : inOrder(census, options)) {
      List<Waves.Outgoing> outgoing = new ArrayList<>();
      boolean proven = false;
      for (Member member : group.members()) {
        List<String> why = reasons(member, options);
        boolean serving = serves(census, group, member, options);
        if (why.isEmpty()) {
          proven |= serving && member.outdated().isEmpty();
        } else {
          reasons.put(member.id(), why);
          outgoing.add(new Waves.Outgoing(member.id(), serving, member.detached()));
        }
      }
      outgoing.stream().filter(it -> !it.serving()).forEach(it -> idle.add(it.id()));
      Waves.plan(group.name(), outgoing, pace(group), proven).stream()
          .filter(wave -> wave.action() == Wave.Action.SURGE || terminates(group, options))
          .forEach(waves::add);
    }
    return new RollPlan(waves, reasons, idle, findings(census, options, reasons.keySet()));
  }

  /** The instances that it terminates. */
  public List<String> retired() {
    return waves.stream()
        .filter(wave -> wave.action() == Wave.Action.RETIRE)
        .flatMap(wave -> wave.instances().stream())
        .toList();
  }

  /** The part for the groups of these roles. */
  public RollPlan only(AwsCluster cluster, GroupRole... roles) {
    List<Wave> own =
        waves.stream()
            .filter(
                wave -> List.of(roles).contains(cluster.group(wave.group()).orElseThrow().role()))
            .toList();
    return new RollPlan(own, reasons, idle, findings);
  }

  /** Present if etcd might lose its quorum with this control plane. A lone member always does. */
  static Optional<Finding> quorumRisk(Census census, String leaving) {
    int size = census.cluster().etcdMembers().size();
    int needed = Math.min(size / 2 + 1, size - 1);
    long sound =
        census
            .membersIn(GroupRole.CONTROL_PLANE)
            .filter(member -> !member.id().equals(leaving) && member.hasSoundEtcd())
            .count();
    return sound >= needed || !census.hasNetwork()
        ? Optional.empty()
        : Optional.of(
            Finding.error(
                "quorum-at-risk",
                leaving,
                "etcd needs %s of its %s members, and without %s only %s would be known to be well."
                    .formatted(needed, size, leaving, sound),
                "Mend the other control planes first. `slipway kops rolling-update cluster --cloudonly` replaces instances regardless."));
  }

  /** Among control planes, one that is down goes before any that the quorum rests on. */
  private static List<Census.Group> inOrder(Census census, RollOptions options) {
    return census.groups().stream()
        .filter(group -> options.groups().isEmpty() || options.groups().contains(group.name()))
        .filter(group -> options.roles().isEmpty() || options.roles().contains(group.role()))
        .sorted(
            Comparator.comparing(Census.Group::role)
                .thenComparing(
                    (Census.Group group) ->
                        group.role() == GroupRole.CONTROL_PLANE
                            && group.members().stream()
                                .allMatch(member -> serves(census, group, member, options)))
                .thenComparing(Census.Group::name))
        .toList();
  }

  private static List<String> reasons(Member member, RollOptions options) {
    boolean named = options.instances().contains(member.id());
    if (!named && !options.instances().isEmpty()) {
      return List.of();
    }
    return member.stale().isEmpty() && (named || options.force())
        ? List.of("you asked for it")
        : member.stale();
  }

  private static boolean serves(
      Census census, Census.Group group, Member member, RollOptions options) {
    if (group.role() == GroupRole.BASTION) {
      return true;
    }
    if (options.cloudOnly() || !census.answers() || !census.hasNetwork()) {
      return member.isUp() && !member.isCordoned();
    }
    return !member.isCordoned()
        && (group.role() == GroupRole.NODE ? member.isReady() : member.hasSoundEtcd());
  }

  private static boolean terminates(Census.Group group, RollOptions options) {
    return group.spec().rollingUpdate().drainAndTerminate()
        || (!options.instances().isEmpty() && !options.force());
  }

  /** A second instance of a control plane would wait for the first one's volume. */
  private static Waves.Pace pace(Census.Group group) {
    RollingUpdate settings = group.spec().rollingUpdate();
    return group.role() == GroupRole.CONTROL_PLANE
        ? Waves.Pace.ONE_BY_ONE
        : new Waves.Pace(settings.surge(group.desired()), settings.unavailable(group.desired()));
  }

  private static List<Finding> findings(Census census, RollOptions options, Set<String> chosen) {
    List<Finding> findings = new ArrayList<>();
    List<String> groups = census.groups().stream().map(Census.Group::name).toList();
    List<String> ids = census.members().map(Member::id).toList();
    options.groups().stream()
        .sorted()
        .filter(name -> !groups.contains(name))
        .forEach(name -> findings.add(unknown("group", name, groups)));
    options.instances().stream()
        .sorted()
        .filter(id -> !ids.contains(id))
        .forEach(id -> findings.add(unknown("instance", id, ids)));
    for (Census.Group group : census.groups()) {
      if (group.members().stream().noneMatch(member -> chosen.contains(member.id()))) {
        continue;
      }
      if (!terminates(group, options)) {
        findings.add(
            Finding.warning(
                "instances-left-stale",
                group.name(),
                "%s has drainAndTerminate: false, so its stale instances stay."
                    .formatted(group.name()),
                "Drain and terminate them yourself."));
      } else if (group.role() == GroupRole.CONTROL_PLANE
          && census.cluster().etcdMembers().size() == 1
          && census.answers()) {
        findings.add(
            Finding.warning(
                "api-interrupted",
                group.name(),
                "The API is down while the only control plane is replaced. Pods on workers go on running.",
                "A cluster with three control planes is replaced without that."));
      }
    }
    return findings;
  }

  private static Finding unknown(String noun, String name, List<String> known) {
    return Finding.error(
        "no-such-" + noun,
        name,
        "The cluster has no %s %s.".formatted(noun, Prose.quote(name)),
        Spelling.nearest(name, known)
            .map(meant -> "Did you mean " + meant + "?")
            .orElse("It has " + Prose.list(known) + "."));
  }
}
