package dev.slipway.components.operator;

import dev.slipway.components.engine.Choices;
import dev.slipway.components.engine.Engine;
import dev.slipway.components.engine.Outcome;
import dev.slipway.components.engine.Proposal;
import dev.slipway.components.engine.Workshop;
import dev.slipway.components.platform.Platform;
import dev.slipway.components.stack.Stack;
import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.json.Json;
import dev.slipway.core.plan.Diagnoser;
import dev.slipway.core.plan.Plan;
import dev.slipway.core.plan.Progress;
import dev.slipway.core.plan.Step;
import dev.slipway.core.text.Secret;
import dev.slipway.doctor.view.Workload;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.helm.Revision;
import dev.slipway.kube.object.Resource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * What a command has to do about the operator, before it turns to the components. Plan and apply it
 * under one {@link Engine#lock}, which keeps the operator still until the command has ended.
 */
public final class Installation {
  /**
   * What a user applies.
   *
   * @param image "" to leave the operator as it is, or absent
   * @param environment where the mirror and the proxies are taken from
   */
  public record Order(
      Platform platform, Choices choices, String image, Map<String, String> environment) {
    /** Without the environment, which may hold secrets. */
    @Override
    public String toString() {
      return "Order";
    }
  }

  private final Engine engine;
  private final List<Storing.Write> writes = new ArrayList<>();
  private final List<Finding> findings = new ArrayList<>();
  private Diagnoser diagnoser = _ -> List.of();
  private Optional<Proposal> release = Optional.empty();

  private Installation(KubeClient client, Workshop workshop) {
    engine = new Engine(client, workshop);
  }

  /** For a stack that is none of the operator's business. */
  public static Installation none(KubeClient client, Workshop workshop) {
    return new Installation(client, workshop);
  }

  /** Changes nothing. It is empty where there is no operator, and none is asked for. */
  public static Installation plan(KubeClient client, Workshop workshop, Order order)
      throws InterruptedException {
    Installation plan = new Installation(client, workshop);
    boolean asked = !order.image().isEmpty();
    if (!asked && !isPresent(client)) {
      return plan;
    }
    if (Engine.runsKubeSphere(client)) {
      // An operator that is there stands by, so the two cannot fight.
      if (asked) {
        plan.findings.add(kubeSphereRuns());
      }
      return plan;
    }
    plan.findings.addAll(check(order));
    if (asked) {
      plan.planRelease(client, order);
    }
    plan.writes.addAll(
        new Storing(client)
            .store(
                order.platform().document(),
                Annotations.lasting(order.choices(), order.platform().builder()),
                order.platform().catalogue().texts()));
    return plan;
  }

  /** Changes nothing. */
  public static Installation planRemoval(KubeClient client, Workshop workshop, Choices choices)
      throws InterruptedException {
    Installation plan = new Installation(client, workshop);
    if (!Engine.runsKubeSphere(client)) {
      plan.writes.addAll(new Storing(client).remove(choices.deleteCrds()));
    }
    if (Revision.latest(client, Manifests.OPERATOR).isPresent()) {
      plan.release =
          Optional.of(
              plan.engine.propose(new Stack(Manifests.OWNER, List.of()), Choices.NONE, List.of()));
    }
    return plan;
  }

  /** What speaks against an operator for this order, as far as can be told without a cluster. */
  public static List<Finding> check(Order order) {
    Stream<Finding> charts =
        order.platform().catalogue().namesWithLocalCharts().stream()
            .map(
                name ->
                    Finding.error(
                        "chart-only-here",
                        name,
                        "The entry %s has a chart on this machine, which the operator could not read."
                            .formatted(name),
                        "Publish the chart in a repository that pods can reach, and name that in the entry."));
    List<Finding> sources =
        order.image().isEmpty() ? List.of() : Manifests.check(order.environment());
    return Stream.concat(charts, sources.stream())
        .map(finding -> finding.unless(order.choices().accepted()))
        .toList();
  }

  /** Stands for all that a cluster which is still to be built would get. */
  public static Proposal.Change preview(String image) {
    return new Proposal.Change(
        Manifests.OWNER + "/all",
        Manifests.OWNER,
        "Prove that a node can run " + image + ", and install the operator from it",
        List.of());
  }

  /** Whether the cluster has an operator. One that runs elsewhere is known by its catalogue. */
  public static boolean isPresent(KubeClient client) {
    return Revision.latest(client, Manifests.OPERATOR).isPresent()
        || client.get(Resource.CONFIG_MAPS, Stored.CATALOGUE).isPresent();
  }

  private void planRelease(KubeClient client, Order order) throws InterruptedException {
    Stack stack = Manifests.stack(order.image(), order.environment());
    List<Secret> secrets = Manifests.logins(order.environment());
    release = Optional.of(engine.propose(stack, order.choices(), secrets));
    boolean runs =
        client
            .get(Resource.DEPLOYMENTS, Manifests.OPERATOR)
            .filter(it -> new Workload(it).ready() > 0)
            .map(it -> Json.text(it.spec().at("/template/spec/containers/0/image")))
            .equals(Optional.of(order.image()));
    if (!runs) {
      ImageTrial trial = new ImageTrial(client, order.image());
      diagnoser = trial;
      writes.add(
          new Storing.Write(
              trial.step(),
              List.of("Not tried yet: it takes a pod, which apply runs before any other change.")));
    }
  }

  private static Finding kubeSphereRuns() {
    return Finding.error(
        "configuration-is-kubespheres",
        Stored.CONFIGURATION.toString(),
        "KubeSphere runs in this cluster, and the operator would need its ClusterConfiguration.",
        "Apply without --image until ks-installer, ks-apiserver and ks-controller-manager are gone.");
  }

  public List<Proposal.Change> changes() {
    return Stream.concat(
            writes.stream()
                .map(
                    write ->
                        new Proposal.Change(
                            write.step().id(),
                            write.step().subject(),
                            write.step().description(),
                            write.details())),
            release.stream().flatMap(proposal -> proposal.changes().stream()))
        .toList();
  }

  public List<Finding> findings() {
    return Stream.concat(
            findings.stream(), release.stream().flatMap(proposal -> proposal.findings().stream()))
        .toList();
  }

  /**
   * Carries out the changes in their order, and awaits the operator's health.
   *
   * @param progress is asked once for each of its plans
   * @throws Failure if anything fails, or {@link #findings} has an error
   */
  public void apply(Supplier<Progress> progress) throws InterruptedException {
    if (findings().stream().anyMatch(Finding::isError)) {
      throw new Failure(findings());
    }
    List<Step> steps = new ArrayList<>();
    for (Storing.Write write : writes) {
      steps.add(steps.isEmpty() ? write.step() : write.step().after(steps.getLast().id()));
    }
    if (!steps.isEmpty()) {
      Plan.of(steps).run(progress.get(), diagnoser).throwIfFailed();
    }
    if (release.isPresent()) {
      Outcome outcome = engine.apply(release.get(), progress.get());
      if (!outcome.succeeded()) {
        throw new Failure(outcome.findings());
      }
    }
  }
}
