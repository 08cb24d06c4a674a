package dev.slipway.aws.roll;

import dev.slipway.aws.spec.AwsCluster;
import dev.slipway.aws.spec.GroupRole;
import dev.slipway.aws.spec.InstanceGroup;
import dev.slipway.core.finding.Failure;
import dev.slipway.core.json.Json;
import dev.slipway.core.parallel.Together;
import dev.slipway.core.plan.Step;
import dev.slipway.core.plan.StepContext;
import dev.slipway.core.text.Prose;
import dev.slipway.kube.client.ApiException;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Carries out a rolling update. Before each wave, and after the last, the control planes and the
 * wave's own group must be whole. All that it has done shows on instances and Nodes, so a run that
 * is killed goes on from a new plan.
 */
public final class Roller {
  private static final String TAINT = "kops.k8s.io/scheduled-for-update";

  private final AwsCluster cluster;
  private final Levers levers;
  private final RollPlan plan;
  private final RollOptions options;
  private final Set<String> accepted;
  private final boolean started;
  private final Set<String> gone = ConcurrentHashMap.newKeySet();

  /**
   * For one run of the plan.
   *
   * @param before what the plan was made from
   * @param accepted the codes of overruled errors
   */
  public Roller(
      Census before, Levers levers, RollPlan plan, RollOptions options, Set<String> accepted) {
    this.levers = levers;
    this.plan = plan;
    this.options = options;
    this.accepted = accepted;
    cluster = before.cluster();
    started = before.hasStarted();
  }

  /** One for each wave, each after the one before. */
  public List<Step> steps() {
    List<Step> steps = new ArrayList<>();
    for (Wave wave : plan.waves()) {
      boolean opens = steps.isEmpty() || !steps.getLast().subject().equals(wave.group());
      Step step =
          Step.of(id(wave), wave.group(), describe(wave), context -> run(wave, opens, context));
      steps.add(steps.isEmpty() ? step : step.after(steps.getLast().id()));
    }
    return steps;
  }

  public static String id(Wave wave) {
    return "roll/"
        + wave.action().name().toLowerCase(Locale.ROOT)
        + "/"
        + wave.instances().getFirst();
  }

  public static String describe(Wave wave) {
    return (wave.action() == Wave.Action.SURGE ? "Launch a spare for " : "Replace ")
        + Prose.list(wave.instances());
  }

  private boolean inside() {
    return started && !options.cloudOnly();
  }

  private void run(Wave wave, boolean opens, StepContext step) throws InterruptedException {
    InstanceGroup group = cluster.group(wave.group()).orElseThrow();
    if (opens && inside() && !plan.idle().containsAll(wave.instances())) {
      awaitWhole(group, step, "the cluster to be whole first");
    }
    Census census = levers.look(inside());
    List<Member> members =
        wave.instances().stream().flatMap(id -> census.member(id).stream()).toList();
    if (inside() && group.role() != GroupRole.BASTION) {
      requireSafe(census, group, members);
      warnOff(census, group);
    }
    var _ =
        Together.each(
                members,
                member -> {
                  if (wave.action() == Wave.Action.SURGE) {
                    levers.detach(group, member.id());
                  } else {
                    retire(member, step);
                  }
                  return gone.add(member.id());
                })
            .orFail();
    awaitWhole(group, step, "the cluster to be whole again");
  }

  private void requireSafe(Census census, InstanceGroup group, List<Member> members) {
    if (!census.answers()) {
      // Nodes that cannot be seen would pass for absent, and go without a drain.
      throw new Failure(
          new Wholeness(Wholeness.Depth.JOINED, Set.of(), Set.of())
              .gaps(census)
              .getFirst()
              .finding());
    }
    if (group.role() == GroupRole.CONTROL_PLANE) {
      members.stream()
          .flatMap(member -> RollPlan.quorumRisk(census, member.id()).stream())
          .findFirst()
          .ifPresent(
              risk -> {
                throw new Failure(risk);
              });
    }
  }

  /** So that an evicted pod does not land on the next node to go. */
  private void warnOff(Census census, InstanceGroup group) {
    for (Census.Group each : census.groups()) {
      for (Member member : each.name().equals(group.name()) ? each.members() : List.<Member>of()) {
        KubeObject node = member.node();
        if (node != null) {
          taint(node, plan.reasons().containsKey(member.id()));
        }
      }
    }
  }

  private void taint(KubeObject node, boolean wanted) {
    List<JsonNode> others =
        Json.items(node.spec().path("taints"))
            .filter(it -> !Json.text(it.path("key")).equals(TAINT))
            .toList();
    if (wanted == (others.size() < node.spec().path("taints").size())) {
      return;
    }
    ObjectNode patch = Json.object();
    patch.putObject("metadata").put("resourceVersion", node.resourceVersion());
    ArrayNode taints = patch.putObject("spec").putArray("taints").addAll(others);
    if (wanted) {
      taints.addObject().put("key", TAINT).put("effect", "PreferNoSchedule");
    }
    try {
      levers.api().merge(Resource.NODES, node.key(), patch);
    } catch (ApiException e) {
      if (e.conflict()) {
        levers.api().get(Resource.NODES, node.key()).ifPresent(newer -> taint(newer, wanted));
      } else if (!e.notFound()) {
        throw e;
      }
    }
  }

  private void retire(Member member, StepContext step) throws InterruptedException {
    KubeObject node = member.node();
    if (node != null) {
      new Withdrawal(levers.api(), options.drainTimeout(), accepted).run(List.of(node), step);
    }
    step.status("Terminating " + member.id());
    levers.terminate(member);
    if (node != null) {
      try {
        levers.api().delete(Resource.NODES, node);
      } catch (ApiException e) {
        LoggerFactory.getLogger(Roller.class)
            .info("Left to the cloud controller: {}", e.getMessage());
      }
    }
  }

  private void awaitWhole(InstanceGroup group, StepContext step, String what)
      throws InterruptedException {
    Set<String> groups = new TreeSet<>(Set.of(group.name()));
    Wholeness.Depth depth = Wholeness.Depth.LAUNCHED;
    if (group.role() != GroupRole.BASTION && inside()) {
      cluster.groupsIn(GroupRole.CONTROL_PLANE).forEach(other -> groups.add(other.name()));
      depth = Wholeness.Depth.SERVING;
    } else if (group.role() == GroupRole.CONTROL_PLANE && started) {
      depth = Wholeness.Depth.BOOTED;
    }
    Set<String> excused = new HashSet<>(plan.idle());
    excused.removeAll(gone);
    new Vigil(levers, new Wholeness(depth, groups, excused), gone)
        .await(step, what, options.validationTimeout(), inside() ? options.validateCount() : 1);
  }
}
