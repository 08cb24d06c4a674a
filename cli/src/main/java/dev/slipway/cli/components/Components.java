package dev.slipway.cli.components;

import dev.slipway.cli.output.Plans;
import dev.slipway.cli.output.Plans.Change;
import dev.slipway.cli.output.Report;
import dev.slipway.cli.output.StalledProgress;
import dev.slipway.cluster.spec.Version;
import dev.slipway.components.catalogue.Resolution;
import dev.slipway.components.chart.HelmSupply;
import dev.slipway.components.engine.Choices;
import dev.slipway.components.engine.Engine;
import dev.slipway.components.engine.Outcome;
import dev.slipway.components.engine.Proposal;
import dev.slipway.components.engine.Workshop;
import dev.slipway.components.operator.Installation;
import dev.slipway.components.platform.Charts;
import dev.slipway.components.platform.Console;
import dev.slipway.components.platform.Demand;
import dev.slipway.components.platform.Offer;
import dev.slipway.components.platform.Platform;
import dev.slipway.components.stack.Component;
import dev.slipway.components.stack.Stack;
import dev.slipway.core.download.Downloader;
import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.text.Spelling;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.object.KubeObject;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Takes one cluster's stacks through plan, consent and apply. An error ends the work as a {@link
 * Failure}, before anything changes. Helm is looked for only once there is a stack.
 */
public final class Components implements AutoCloseable {
  private static final Set<String> STORAGE =
      Set.of(Resolution.NO_CLASS, "storage-class-missing", "provisioner-missing");

  private final Report report;
  private final Plans plans;
  private final Map<String, String> environment;
  private final ComponentOptions options;
  private final Set<String> accepted;
  private final Set<String> known = new TreeSet<>();
  private @Nullable Workshop workshop;
  private boolean imageUsed;

  public Components(
      Report report,
      Plans plans,
      Map<String, String> environment,
      ComponentOptions options,
      Set<String> accepted) {
    this.report = report;
    this.plans = plans;
    this.environment = environment;
    this.options = options;
    this.accepted = accepted;
  }

  /**
   * What may still change in a cluster before a stack is installed. Errors that it could mend are
   * warnings.
   *
   * @param storage whether an earlier stack has changes, which may bring a StorageClass
   */
  public record Prospect(boolean nodes, boolean storage) {
    public static final Prospect NONE = new Prospect(false, false);
  }

  /** What a running cluster's stack would change. */
  public List<Change> plan(KubeClient client, Demand demand, Prospect prospect)
      throws InterruptedException {
    if (isIdle(client, demand)) {
      return List.of();
    }
    Offer offer = propose(new Engine(client, workshop()), demand, prospect);
    return changesIn(operatorFor(client, demand), offer);
  }

  /** What a cluster that is still to be built would get. */
  public List<Change> rehearse(
      Demand demand, Version kubernetes, List<KubeObject> nodes, Prospect prospect)
      throws InterruptedException {
    if (demand.isEmpty()) {
      return List.of();
    }
    report.note("Rendering the charts of " + demand.owner());
    Offer offer =
        demand.rehearse(Engine.offlineTarget(kubernetes), nodes, choices(prospect), workshop());
    heed(offer);
    List<Change> changes = new ArrayList<>();
    if (isPlatform(demand) && demand instanceof Platform platform && !options.image.isEmpty()) {
      heed(Installation.check(orderFor(platform)));
      changes.add(shown(Installation.preview(options.image)));
    }
    offer.stack().components().stream()
        .filter(component -> !component.units().isEmpty())
        .map(
            component ->
                new Change(
                    demand.owner() + "/" + component.name(),
                    component.name(),
                    "Install " + Charts.of(component)))
        .forEach(changes::add);
    return changes;
  }

  /** Plans, shows, asks and applies. */
  public void converge(KubeClient client, Demand demand, boolean yes) throws InterruptedException {
    String cluster = client.endpoint().toString();
    apply(
        client,
        demand,
        Prospect.NONE,
        changes -> {
          plans.show(cluster, changes, report::tell);
          plans.confirm(cluster, yes || changes.isEmpty());
        });
  }

  /**
   * Applies a stack whose plan was agreed to before its cluster was built or changed. It asks again
   * only if it would now alter or delete something that was not shown.
   */
  public void follow(
      KubeClient client, Demand demand, List<Change> shown, Prospect prospect, boolean yes)
      throws InterruptedException {
    apply(
        client,
        demand,
        prospect,
        changes -> {
          List<Change> surprises =
              changes.stream()
                  .filter(change -> !shown.contains(change))
                  .filter(
                      change ->
                          change.objects().stream()
                              .anyMatch(line -> line.startsWith("-") || line.startsWith("~")))
                  .toList();
          if (!surprises.isEmpty()) {
            plans.show(demand.owner(), surprises, report::tell);
            plans.confirm(demand.owner(), yes);
          }
        });
  }

  private void apply(
      KubeClient client, Demand demand, Prospect prospect, Consumer<List<Change>> consent)
      throws InterruptedException {
    if (isIdle(client, demand)) {
      return;
    }
    Workshop tools = workshop();
    Set<String> holders = new HashSet<>();
    try (var _ =
        Engine.lock(
            client,
            "slipway, run by " + System.getProperty("user.name"),
            holder -> {
              if (holders.add(holder)) {
                report.note("Waiting for another run to end: " + holder);
              }
            })) {
      Engine engine = new Engine(client, tools);
      Offer offer = propose(engine, demand, prospect);
      Installation operator = operatorFor(client, demand);
      List<Change> changes = changesIn(operator, offer);
      consent.accept(changes);
      operator.apply(
          operator.changes().isEmpty()
              ? () -> new StalledProgress(report::note)
              : report::progress);
      Outcome outcome =
          engine.apply(
              offer.proposal().orElseThrow(),
              changes.isEmpty() ? new StalledProgress(report::note) : report.progress());
      conclude(client, offer.stack(), outcome);
    }
  }

  private boolean isIdle(KubeClient client, Demand demand) {
    return demand.isEmpty()
        && !options.deleteVolumes
        && !options.deleteCrds
        && !Engine.hasReleases(client, demand.owner())
        && !(isPlatform(demand) && Installation.isPresent(client));
  }

  private Offer propose(Engine engine, Demand demand, Prospect prospect)
      throws InterruptedException {
    report.note("Reading the cluster, and rendering the charts of " + demand.owner());
    Offer offer = demand.propose(engine, choices(prospect));
    heed(offer);
    return offer;
  }

  private Choices choices(Prospect prospect) {
    Set<String> overruled = new TreeSet<>(accepted);
    if (prospect.storage()) {
      overruled.addAll(STORAGE);
    }
    return options.choices(overruled, prospect.nodes());
  }

  /** Words a finding that {@link #choices} has overruled, and the user has not. */
  private Finding deferred(Finding finding) {
    return finding.isError()
            || !STORAGE.contains(finding.code())
            || accepted.contains(finding.code())
        ? finding
        : Finding.warning(
            finding.code(),
            finding.subject(),
            finding.message(),
            "An add-on may bring it. This is judged again once they are installed.");
  }

  private void heed(Offer offer) {
    offer.stack().components().stream().map(Component::name).forEach(known::add);
    heed(offer.findings().stream().map(this::deferred).toList());
  }

  private void heed(List<Finding> findings) {
    findings.forEach(report::add);
    if (findings.stream().anyMatch(Finding::isError)) {
      throw new Failure(findings);
    }
  }

  /** The operator would undo whatever it has not been told, so it follows the platform's stack. */
  private Installation operatorFor(KubeClient client, Demand demand) throws InterruptedException {
    if (!isPlatform(demand)) {
      return Installation.none(client, workshop());
    }
    Installation operator =
        demand instanceof Platform platform
            ? Installation.plan(client, workshop(), orderFor(platform))
            : Installation.planRemoval(client, workshop(), options.choices(accepted, false));
    heed(operator.findings());
    return operator;
  }

  private Installation.Order orderFor(Platform platform) {
    imageUsed = true;
    return new Installation.Order(
        platform, options.choices(accepted, false), options.image, environment);
  }

  private static boolean isPlatform(Demand demand) {
    return demand.owner().equals(Stack.PLATFORM);
  }

  private static List<Change> changesIn(Installation operator, Offer offer) {
    return Stream.concat(
            operator.changes().stream(), offer.proposal().orElseThrow().changes().stream())
        .map(Components::shown)
        .toList();
  }

  private static Change shown(Proposal.Change change) {
    return new Change(change.id(), change.subject(), change.description(), change.objects());
  }

  private void conclude(KubeClient client, Stack stack, Outcome outcome) {
    Map<String, String> states = new TreeMap<>();
    outcome
        .components()
        .forEach(
            (name, standing) ->
                states.put(
                    name, standing.state().name().toLowerCase(Locale.ROOT).replace('_', ' ')));
    states.forEach((name, state) -> report.line(name + ": " + state));
    if (stack.owner().equals(Stack.PLATFORM)) {
      report.field("components", states);
    }
    outcome.findings().forEach(report::add);
    Optional.ofNullable(outcome.components().get(Console.COMPONENT))
        .filter(standing -> standing.state() == Outcome.State.HEALTHY)
        .flatMap(_ -> Console.wayIn(client, stack))
        .ifPresent(
            way -> {
              report.field("console", way);
              report.line("The console is at " + way + ".");
              report.line(
                  "Sign in with a token, such as that of `kubectl -n NAMESPACE create token SERVICE-ACCOUNT`.");
            });
    if (!outcome.succeeded()) {
      throw new Failure(
          Stream.concat(outcome.findings().stream(), Stream.of(unfinished(stack))).toList());
    }
  }

  private static Finding unfinished(Stack stack) {
    return Finding.error(
        "components-unfinished",
        stack.owner(),
        "Not every component is as the file asks.",
        "Mend the causes, and run this again: it goes on where it stopped.");
  }

  private Workshop workshop() throws InterruptedException {
    if (workshop == null) {
      Downloader downloader = new Downloader(environment);
      workshop = new Workshop(HelmSupply.obtain(environment, downloader, _ -> {}), downloader);
    }
    return workshop;
  }

  /** Only now is it known which names the stacks have. */
  @Override
  public void close() {
    if (!options.image.isEmpty()
        && !imageUsed
        && report.findings().stream().noneMatch(Finding::isError)) {
      report.add(
          Finding.warning(
              "image-unused",
              "--image",
              "No operator is installed, since no ClusterConfiguration is applied.",
              "Leave it out, or add one to the files."));
    }
    if (workshop == null) {
      return;
    }
    workshop.close();
    options.takeOver.stream()
        .filter(name -> !known.contains(name))
        .forEach(
            name ->
                report.add(
                    Finding.warning(
                        "take-over-unused",
                        "--take-over " + name,
                        "No component of that name is on.",
                        Spelling.nearest(name, List.copyOf(known))
                            .map(meant -> "Did you mean '" + meant + "'?")
                            .orElse("Leave it out."))));
  }
}
