package dev.slipway.aws.site;

import dev.slipway.aws.addons.AddonStacks;
import dev.slipway.aws.addons.PlannedNodes;
import dev.slipway.aws.roll.Census;
import dev.slipway.aws.roll.Wholeness;
import dev.slipway.aws.site.Audience.Change;
import dev.slipway.aws.spec.AwsCluster;
import dev.slipway.aws.spec.GroupRole;
import dev.slipway.cluster.blueprint.Blueprint;
import dev.slipway.cluster.spec.Kubernetes;
import dev.slipway.components.chart.ChartInstall;
import dev.slipway.components.engine.Engine;
import dev.slipway.components.engine.Proposal;
import dev.slipway.components.network.NetworkInstaller;
import dev.slipway.components.platform.Charts;
import dev.slipway.components.stack.Stack;
import dev.slipway.core.download.Downloader;
import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.json.Json;
import dev.slipway.core.plan.Step;
import dev.slipway.core.plan.StepContext;
import dev.slipway.core.plan.Wait;
import dev.slipway.core.text.Prose;
import dev.slipway.hosts.fixtures.Fixture;
import dev.slipway.hosts.fixtures.Fixtures;
import dev.slipway.kube.client.ApiException;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.Resource;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What {@code apply} puts into a cluster that has started: DNS, the cloud controller, the network
 * plugin, and then the add-ons that need those.
 */
final class Inside implements AutoCloseable {
  private static final Duration DEADLINE = Duration.ofMinutes(5);
  private static final Key DNS = new Key("kube-system", "coredns");

  private final Grounds grounds;
  private final Lookout lookout;
  private final List<Fixture> fixtures;
  private final Optional<ChartInstall> network;
  private final Optional<AddonStacks> addons;
  private final Stacks stacks;

  Inside(Grounds grounds, Lookout lookout, Charter charter, boolean withAddons) {
    this.grounds = grounds;
    this.lookout = lookout;
    AwsCluster cluster = grounds.cluster();
    Kubernetes kubernetes = cluster.settings().kubernetes();
    Blueprint blueprint =
        new Blueprint(
            PlannedNodes.in(cluster, cluster.settings()),
            charter.versions(),
            Objects.requireNonNullElse(kubernetes.proxyMode(), Kubernetes.ProxyMode.IPTABLES),
            Boolean.TRUE.equals(kubernetes.nodeLocalDns()),
            true);
    fixtures = Fixtures.objects(blueprint);
    network = AddonStacks.network(cluster, blueprint);
    addons = Optional.of(AddonStacks.of(cluster, charter.account())).filter(_ -> withAddons);
    stacks = new Stacks(grounds.environment(), grounds.audience().accepted());
  }

  /** What a new cluster gets. It needs neither the network nor Helm. */
  List<Change> preview() {
    Stream<Change> charts =
        addonStacks()
            .flatMap(stack -> stack.components().stream())
            .map(
                it ->
                    new Change(
                        "addons/" + it.name(), it.name(), "Install " + Charts.of(it), List.of()));
    return Stream.of(
            fixtures.stream().map(this::change), network.stream().map(this::change), charts)
        .flatMap(it -> it)
        .toList();
  }

  /** Fetches and renders every chart, so that none is found wanting once instances run. */
  List<Finding> rehearse() throws InterruptedException {
    List<Stack> all = addonStacks().filter(stack -> !stack.components().isEmpty()).toList();
    List<Finding> findings = new ArrayList<>();
    try {
      if (network.isPresent()) {
        network.get().checkSources(new Downloader(grounds.environment()));
      }
      for (Stack stack : all) {
        findings.addAll(stacks.rehearse(stack, grounds.cluster()));
      }
    } catch (Failure failure) {
      findings.addAll(failure.findings());
    }
    return findings;
  }

  /** Whether each part has been installed at some time, as a cluster's first start ends with. */
  boolean isSetUp() {
    KubeClient api = lookout.api();
    return api.get(Resource.DEPLOYMENTS, DNS).isPresent()
        && Stream.concat(network.stream().map(ChartInstall::stack), addonStacks())
            .allMatch(
                stack -> stack.components().isEmpty() || Engine.hasReleases(api, stack.owner()));
  }

  /** For a cluster that answers. Throws at an error in a chart. */
  List<Change> changes() throws InterruptedException {
    KubeClient api = lookout.api();
    List<Change> changes = new ArrayList<>();
    fixtures.stream().filter(it -> !it.isInPlace(api)).map(this::change).forEach(changes::add);
    network
        .filter(it -> !Engine.isCurrent(api, it.stack()))
        .map(this::change)
        .ifPresent(changes::add);
    for (Stack stack : addonStacks().toList()) {
      Proposal proposal = stacks.propose(api, stack).orElse(null);
      if (proposal != null) {
        grounds.heed(proposal.findings());
        proposal
            .changes()
            .forEach(
                it ->
                    changes.add(new Change(it.id(), it.subject(), it.description(), it.objects())));
      }
    }
    return changes;
  }

  /**
   * The steps that make it so.
   *
   * @param nodes waits for the nodes, if the add-ons are to wait for them
   */
  List<Step> steps(Optional<Step> nodes) {
    List<Step> steps = new ArrayList<>();
    for (Fixture fixture : fixtures) {
      steps.add(step(change(fixture), context -> install(fixture, context)));
    }
    addons
        .map(AddonStacks::first)
        .filter(this::isWanted)
        .ifPresent(it -> steps.add(step(it, "Install the cloud controller", () -> true)));
    network.ifPresent(it -> steps.add(step(change(it), context -> install(it, context))));
    nodes.ifPresent(it -> steps.add(it.after(ids(steps))));
    addons
        .map(AddonStacks::rest)
        .filter(this::isWanted)
        .ifPresent(
            it -> steps.add(step(it, "Install the add-ons", this::takesPods).after(ids(steps))));
    return steps;
  }

  private boolean isWanted(Stack stack) {
    return !stack.components().isEmpty() || Engine.hasReleases(lookout.api(), stack.owner());
  }

  /** Pods on a node that is down would hold a release up, and get a sound change rolled back. */
  private boolean takesPods() throws InterruptedException {
    Census census = lookout.look(true);
    return census.hasNetwork()
        && Wholeness.of(grounds.cluster(), Wholeness.Depth.READY, GroupRole.values())
            .gaps(census)
            .isEmpty();
  }

  @FunctionalInterface
  private interface Question {
    boolean holds() throws InterruptedException;
  }

  private Step step(Stack stack, String description, Question awaited) {
    return Step.of(
        "cluster/" + stack.owner(),
        grounds.name(),
        description,
        context -> stacks.install(lookout.api(), stack, awaited.holds(), context));
  }

  private static Step step(Change change, Step.Action action) {
    return Step.of(change.id(), change.subject(), change.description(), action);
  }

  /**
   * A young API server may turn a call away. Its pods must exist before anyone asks how they are.
   */
  private void install(Fixture fixture, StepContext context) throws InterruptedException {
    KubeClient api = lookout.api();
    Fixture.Tools tools =
        new Fixture.Tools(
            api,
            _ -> {
              throw new IllegalStateException("plain objects need no command on a control plane");
            },
            new Downloader(grounds.environment()));
    context.await(
        new Wait(
            "the API server to take it",
            DEADLINE,
            () -> {
              put(fixture, tools, context);
              boolean seen =
                  api.get(Resource.DEPLOYMENTS, DNS)
                      .filter(dns -> Json.number(dns.status().path("replicas")) > 0)
                      .isPresent();
              return new Wait.Sighting(seen, "CoreDNS has no pod yet");
            }));
  }

  private void put(Fixture fixture, Fixture.Tools tools, StepContext context)
      throws InterruptedException {
    try {
      if (!fixture.isInPlace(lookout.api())) {
        fixture.install(tools, context);
      }
    } catch (ApiException e) {
      if (!e.reason().equals("Invalid")) {
        throw e;
      }
      throw new Failure(
          Finding.error(
              "object-refused",
              grounds.name(),
              "The API server refuses an object of the step %s: %s."
                  .formatted(Prose.quote(fixture.description()), e.getMessage()),
              "Correct the setting that it names, or delete the object that is in its way."),
          e);
    }
  }

  private void install(ChartInstall chart, StepContext context) throws InterruptedException {
    if (!Engine.isCurrent(lookout.api(), chart.stack())) {
      NetworkInstaller.install(
          chart, lookout.api(), new Downloader(grounds.environment()), context);
    }
  }

  private Change change(Fixture fixture) {
    return new Change("cluster/" + fixture.id(), grounds.name(), fixture.description(), List.of());
  }

  private Change change(ChartInstall chart) {
    return new Change(
        "cluster/network", grounds.name(), "Install " + chart.description(), List.of());
  }

  private Stream<Stack> addonStacks() {
    return addons.stream().flatMap(it -> Stream.of(it.first(), it.rest()));
  }

  private static List<String> ids(List<Step> steps) {
    return steps.stream().map(Step::id).toList();
  }

  @Override
  public void close() {
    stacks.close();
  }
}
