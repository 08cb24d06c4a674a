package dev.slipway.aws.roll;

import dev.slipway.aws.boot.BootReport;
import dev.slipway.aws.spec.AwsCluster;
import dev.slipway.aws.spec.GroupRole;
import dev.slipway.aws.spec.InstanceGroup;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.json.Json;
import dev.slipway.core.plan.Diagnoser.Cause;
import dev.slipway.core.text.Prose;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.kube.object.Condition;
import dev.slipway.kube.object.KubeObject;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What keeps a cluster from being whole, as far as it matters to someone. Pure.
 *
 * @param groups the names of those that matter
 * @param excused the ids of instances that do not
 */
public record Wholeness(Depth depth, Set<String> groups, Set<String> excused) {
  private static final String UNINITIALIZED = "node.cloudprovider.kubernetes.io/uninitialized";
  private static final List<String> SERVERS =
      List.of("kube-apiserver", "kube-controller-manager", "kube-scheduler");

  /** How far instances must have come. Each includes those before it. */
  public enum Depth {
    LAUNCHED,
    BOOTED,
    JOINED,
    READY,

    /** The cluster's critical pods run as well. */
    SERVING
  }

  /** For the groups of these roles. */
  public static Wholeness of(AwsCluster cluster, Depth depth, GroupRole... roles) {
    return new Wholeness(
        depth,
        Stream.of(roles)
            .flatMap(role -> cluster.groupsIn(role).stream())
            .map(InstanceGroup::name)
            .collect(Collectors.toSet()),
        Set.of());
  }

  public boolean asksTheCluster() {
    return needs(Depth.JOINED);
  }

  /** Those that time cannot mend come first. */
  public List<Cause> gaps(Census census) {
    List<Cause> gaps = new ArrayList<>();
    if (needs(Depth.JOINED) && !census.answers()) {
      gaps.add(silent(census));
    }
    for (Census.Group group : census.groups()) {
      if (groups.contains(group.name())) {
        shortage(group).ifPresent(gaps::add);
        counted(group).forEach(member -> lack(census, group.role(), member).ifPresent(gaps::add));
      }
    }
    ailing(census).forEach(pod -> gaps.add(ails(pod)));
    // A boot that goes on says more than an API that is silent because of it.
    gaps.sort(
        Comparator.comparing((Cause gap) -> !gap.lasting())
            .thenComparing(gap -> gap.finding().code().equals("api-silent")));
    return gaps;
  }

  /** The nodes and pods that are there and not well, for the doctor to explain. */
  public Set<Ref> patients(Census census) {
    Stream<Ref> nodes =
        watched(census)
            .filter(member -> needs(Depth.READY) && census.hasNetwork() && !member.isReady())
            .flatMap(member -> Stream.ofNullable(member.node()))
            .map(Ref::of);
    return Stream.concat(nodes, ailing(census).map(Ref::of)).collect(Collectors.toSet());
  }

  private boolean needs(Depth least) {
    return depth.compareTo(least) >= 0;
  }

  private Stream<Member> counted(Census.Group group) {
    return group.members().stream()
        .filter(member -> !member.detached() && !excused.contains(member.id()));
  }

  private Stream<Member> watched(Census census) {
    return census.groups().stream()
        .filter(group -> groups.contains(group.name()))
        .flatMap(this::counted);
  }

  private static Optional<Cause> shortage(Census.Group group) {
    if (!group.exists()) {
      return Optional.of(
          Cause.lasting(
              Finding.error(
                  "group-missing",
                  group.name(),
                  "AWS has no auto scaling group for " + group.name() + ".",
                  "Run `slipway apply`.")));
    }
    long there = group.members().stream().filter(member -> !member.detached()).count();
    if (there >= group.desired()) {
      return Optional.empty();
    }
    String message =
        "%s has %s of its %s."
            .formatted(group.name(), there, Prose.count(group.desired(), "instance"));
    return group
        .launchFailure()
        .or(
            () ->
                passing(
                    "group-short",
                    group.name(),
                    message,
                    "See the activity of its auto scaling group."));
  }

  private Optional<Cause> lack(Census census, GroupRole role, Member member) {
    if (role == GroupRole.BASTION || !needs(Depth.BOOTED)) {
      return Optional.empty();
    }
    // Any worker can write any worker's report, so a node that is Ready counts for more.
    if (!member.isUp() && !(member.isReady() && role == GroupRole.NODE)) {
      return booting(member);
    }
    if (!needs(Depth.JOINED) || !census.answers()) {
      return Optional.empty();
    }
    KubeObject node = member.node();
    if (node == null) {
      return passing(
          "node-missing",
          member.id(),
          member.id() + " has booted, and has no Node.",
          "Read `journalctl -u kubelet` there, or replace it.");
    }
    if (!needs(Depth.READY) || !census.hasNetwork()) {
      return Optional.empty();
    }
    return unready(member, node)
        .or(() -> role == GroupRole.CONTROL_PLANE ? idleServers(census, member) : Optional.empty());
  }

  private static Optional<Cause> booting(Member member) {
    BootReport report = member.report();
    if (report == null) {
      return passing(
          "boot-silent",
          member.id(),
          member.id() + " has not reported on its boot.",
          "If that lasts, it cannot reach the store, or its image does not run user data: `aws ec2 get-console-output --instance-id %s`."
              .formatted(member.id()));
    }
    return report
        .failure(member.id())
        .map(Cause::lasting)
        .or(
            () ->
                passing(
                    "boot-unfinished",
                    member.id(),
                    "%s is booting: %s.".formatted(member.id(), Prose.quote(report.summary())),
                    "Give it time."));
  }

  private static Optional<Cause> unready(Member member, KubeObject node) {
    if (Json.items(node.spec().path("taints"))
        .anyMatch(it -> Json.text(it.path("key")).equals(UNINITIALIZED))) {
      return passing(
          "node-uninitialized",
          member.id(),
          "No cloud controller has initialized %s, so it takes no pods.".formatted(member.id()),
          "Read the log of the cloud controller in kube-system. If you turned that add-on off, install your own.");
    }
    String why =
        Condition.find(node, "Ready").map(it -> ": " + Prose.quote(it.message())).orElse("");
    return member.isReady()
        ? Optional.empty()
        : passing(
            "node-not-ready",
            member.id(),
            member.id() + " is not Ready" + why + ".",
            "Run `slipway doctor`.");
  }

  private static Optional<Cause> idleServers(Census census, Member member) {
    if (!member.hasSoundEtcd()) {
      return passing(
          "etcd-member-down",
          member.id(),
          "The etcd member on %s takes no part in the quorum.".formatted(member.id()),
          "Read `journalctl -u etcd` there, or replace the instance.");
    }
    Set<String> running =
        pods(census).filter(Wholeness::isReady).map(KubeObject::name).collect(Collectors.toSet());
    List<String> idle =
        SERVERS.stream().filter(server -> !running.contains(server + "-" + member.id())).toList();
    return idle.isEmpty()
        ? Optional.empty()
        : passing(
            "control-plane-incomplete",
            member.id(),
            "%s has no ready %s.".formatted(member.id(), Prose.list(idle)),
            "Run `slipway doctor`.");
  }

  /** A pod without a node may be waiting for the very instance that is excused. */
  private Stream<KubeObject> ailing(Census census) {
    if (!needs(Depth.SERVING) || !census.hasNetwork()) {
      return Stream.empty();
    }
    Set<String> places =
        watched(census).map(Member::id).collect(Collectors.toCollection(HashSet::new));
    if (excused.isEmpty()) {
      places.add("");
    }
    return pods(census)
        .filter(pod -> places.contains(Json.text(pod.spec().path("nodeName"))))
        .filter(pod -> !isReady(pod) && !pod.terminating())
        .filter(pod -> !Json.text(pod.status().path("phase")).matches("Succeeded|Failed"));
  }

  private static Cause ails(KubeObject pod) {
    String why =
        Condition.find(pod, "PodScheduled")
            .filter(it -> !it.holds())
            .map(it -> "has no node: " + Prose.quote(it.message()))
            .orElse("is not ready");
    return Cause.passing(
        Finding.error(
            "critical-pod-down",
            pod.toString(),
            "The critical %s %s.".formatted(pod, why),
            "Run `slipway doctor`."));
  }

  private static Cause silent(Census census) {
    return Cause.passing(
        Finding.error(
            "api-silent",
            census.cluster().name(),
            census.silence().isEmpty()
                ? "No control plane has reported that it is up."
                : "The cluster's API does not answer: " + Prose.quote(census.silence()) + ".",
            census.silence().isEmpty()
                ? "See what its instances report."
                : "Check that kubernetesApiAccess admits this machine, and that it can reach the balancer."));
  }

  private static Stream<KubeObject> pods(Census census) {
    List<KubeObject> pods = census.pods();
    return pods == null ? Stream.empty() : pods.stream();
  }

  private static boolean isReady(KubeObject pod) {
    return Condition.find(pod, "Ready").filter(Condition::holds).isPresent();
  }

  private static Optional<Cause> passing(String code, String subject, String message, String fix) {
    return Optional.of(Cause.passing(Finding.error(code, subject, message, fix)));
  }
}
