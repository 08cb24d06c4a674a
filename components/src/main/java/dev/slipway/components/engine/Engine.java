package dev.slipway.components.engine;

import dev.slipway.cluster.spec.Version;
import dev.slipway.components.chart.ChartStore;
import dev.slipway.components.stack.Stack;
import dev.slipway.components.stack.Target;
import dev.slipway.components.stack.Unit;
import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.plan.Plan;
import dev.slipway.core.plan.Progress;
import dev.slipway.core.plan.Step;
import dev.slipway.core.text.Secret;
import dev.slipway.doctor.evidence.Evidence;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.view.Cluster;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.client.Query;
import dev.slipway.kube.control.Lease;
import dev.slipway.kube.helm.Revision;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.KubeObject;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One run against one cluster: {@link #target}, {@link #propose}, and then perhaps {@link #apply}.
 */
public final class Engine {
  private static final Key LOCK = new Key("kube-system", "slipway-components");
  private static final Duration TERM = Duration.ofSeconds(20);

  private final KubeClient client;
  private final Workshop workshop;
  private final StoredPasswords passwords;

  /** A run that will apply makes this while it holds the {@link #lock}. */
  public Engine(KubeClient client, Workshop workshop) {
    this.client = client;
    this.workshop = workshop;
    passwords = new StoredPasswords(client);
  }

  /**
   * Waits until no other run, here or in the cluster, changes releases. Should the lock be lost,
   * the calling thread is interrupted.
   *
   * @param who is told to others that wait
   */
  public static Lease lock(KubeClient client, String who, Consumer<String> waiting)
      throws InterruptedException {
    return lockAs(client, who + " " + UUID.randomUUID().toString().substring(0, 8), waiting);
  }

  /** As {@link #lock}, under a name that is unique, and that gets it back at once after a crash. */
  public static Lease lockAs(KubeClient client, String holder, Consumer<String> waiting)
      throws InterruptedException {
    Lease lease = new Lease(client, LOCK, holder, TERM);
    lease.acquire(waiting, Thread.currentThread()::interrupt);
    return lease;
  }

  public static boolean runsKubeSphere(KubeClient client) {
    return Observer.runsKubeSphere(client);
  }

  /** For a cluster that cannot be asked. Its passwords are never stored. */
  public static Target offlineTarget(Version kubernetes) {
    return new Target(kubernetes, "", Set.of(), new StoredPasswords());
  }

  /**
   * Renders the stack for a cluster that does not exist yet, and finds what can be found so.
   *
   * @param nodes the planned ones; none if they are not known
   */
  public static List<Finding> rehearse(
      Stack stack,
      Version kubernetes,
      List<KubeObject> nodes,
      Choices choices,
      List<Secret> secrets,
      Workshop workshop)
      throws InterruptedException {
    Served served = Served.offline(kubernetes);
    Drafts drafts = Drafts.of(stack, served, Map.of(), workshop);
    Facts facts =
        new Facts(
            stack, served, drafts.all(), Map.of(), Map.of(), List.of(), false, drafts.troubles());
    Evidence planned =
        Evidence.at(Instant.EPOCH)
            .withListings(
                List.of(
                    new Evidence.Listing(
                        "Node",
                        "",
                        !nodes.isEmpty(),
                        nodes.stream().map(KubeObject::json).toList())));
    return proposal(facts, new Cluster(planned), choices, secrets, Set.of()).findings();
  }

  /**
   * Whether every release runs as asked and none is left over. It needs neither Helm nor a chart.
   */
  public static boolean isCurrent(KubeClient client, Stack stack) {
    Served served = Served.by(client);
    Map<Key, Installed> releases = Observer.releases(client, stack, served);
    return releases.size() == stack.units().size()
        && stack.units().stream()
            .allMatch(
                unit ->
                    Optional.ofNullable(releases.get(unit.release()))
                        .filter(
                            release -> release.runs(unit, ChartStore.fingerprint(unit.source())))
                        // A change that was never seen healthy may still have to be rolled back.
                        .filter(
                            release ->
                                release.healthyRevision() == 0
                                    || release.healthyRevision() == release.revision())
                        .isPresent());
  }

  /** Whether the platform stack has installed a StorageClass. */
  public boolean providesStorage() {
    return client.list(Kinds.STORAGE_CLASS, Query.ALL).size() > target().storageClasses().size();
  }

  /** Whether the cluster has a release of that {@link Stack#owner}. It needs no Helm. */
  public static boolean hasReleases(KubeClient client, String owner) {
    return !Revision.labelled(client, Marks.STACK + "=" + owner).isEmpty();
  }

  /** For the platform's stack. */
  public Target target() {
    return target(Stack.PLATFORM);
  }

  /** A stack's own StorageClass does not count, or it would give way to itself on the next run. */
  public Target target(String owner) {
    List<KubeObject> theirs =
        client.list(Kinds.STORAGE_CLASS, Query.ALL).stream()
            .filter(
                storageClass ->
                    Marks.releaseOf(storageClass)
                        .flatMap(release -> Revision.latest(client, release))
                        .filter(revision -> owner.equals(revision.labels().get(Marks.STACK)))
                        .isEmpty())
            .toList();
    return new Target(
        Served.by(client).version(),
        theirs.stream()
            .filter(StorageChecks::isDefault)
            .map(KubeObject::name)
            .findFirst()
            .orElse(""),
        theirs.stream().map(KubeObject::name).collect(Collectors.toCollection(TreeSet::new)),
        passwords);
  }

  /**
   * Renders, observes and plans. It changes nothing.
   *
   * @param secrets the user's own, which the plan must not show wherever they land
   */
  public Proposal propose(Stack stack, Choices choices, List<Secret> secrets)
      throws InterruptedException {
    return propose(stack, choices, secrets, Set.of());
  }

  /**
   * As above, without the changes of some components, which are still healed as they are installed.
   * One whose change is left out ends as held back.
   */
  public Proposal propose(Stack stack, Choices choices, List<Secret> secrets, Set<String> paused)
      throws InterruptedException {
    Facts facts = new Observer(client, workshop).observe(stack);
    Evidence surroundings =
        facts.drafts().stream().anyMatch(facts::isDue)
            ? Observer.surroundings(client)
            : Evidence.at(Instant.EPOCH);
    return proposal(
        facts,
        new Cluster(surroundings),
        choices,
        Stream.concat(secrets.stream(), passwords.all().stream()).toList(),
        paused);
  }

  private static Proposal proposal(
      Facts facts,
      Cluster surroundings,
      Choices choices,
      List<Secret> secrets,
      Set<String> paused) {
    Stack stack = facts.stack();
    Mask mask =
        new Mask(
            secrets,
            Stream.concat(
                    stack.units().stream().map(Unit::values),
                    facts.releases().values().stream().map(Installed::values))
                .toList());
    Set<String> leftAlone = Handover.leftAlone(facts, choices);
    Map<String, List<Finding>> findings = Preflight.of(facts, surroundings, choices, leftAlone);
    Set<String> stopped = new TreeSet<>(leftAlone);
    findings.forEach(
        (component, own) -> {
          if (own.stream().anyMatch(Finding::isError)) {
            stopped.add(component);
          }
        });
    leftAlone.forEach(component -> findings.put(component, List.of(Handover.notice(leftAlone))));
    Pause pause = Pause.of(facts, paused);
    stopped.addAll(pause.broken());
    Set<String> heldBack = stack.withDependents(stopped);
    return new Proposal(
        stack,
        Planner.plan(facts, choices, heldBack, pause, mask),
        findings,
        leftAlone,
        pause.plus(heldBack),
        mask);
  }

  /**
   * Carries out the proposal's changes, independent components in parallel, and awaits their
   * health.
   */
  public Outcome apply(Proposal proposal, Progress progress) throws InterruptedException {
    if (!proposal.changes().isEmpty()) {
      passwords.save(client);
    }
    WaitDoctor doctor = new WaitDoctor(client, proposal.tasks);
    List<Step> steps =
        proposal.tasks.stream()
            .map(
                task ->
                    new Step(
                        task.id(),
                        task.component(),
                        task.description(),
                        task.needs(),
                        step ->
                            run(
                                task.work(),
                                doctor.watching(task.id(), step, proposal.mask),
                                proposal.mask)))
            .toList();
    return Outcome.of(proposal, Plan.of(steps).run(progress, doctor));
  }

  private void run(Task.Work work, Watched step, Mask mask) throws InterruptedException {
    try {
      switch (work) {
        case Task.Work.Install(Draft draft, boolean takeOver) ->
            new Installer(client, workshop, draft).install(takeOver, step);
        case Task.Work.Restore(Draft draft, List<KubeObject> missing, List<KubeObject> crds) ->
            new Installer(client, workshop, draft).restore(missing, crds, step);
        case Task.Work.Verify(Draft draft) -> new Installer(client, workshop, draft).verify(step);
        case Task.Work.Remove(Installed release) ->
            new Remover(client, workshop, release).remove(step);
        case Task.Work.Purge(List<KubeObject> objects) -> Remover.purge(client, objects, step);
        case Task.Work.Pass _ -> {}
      }
    } catch (Failure failure) {
      // Helm and API servers quote what they refuse, and progress and logs hear of it first.
      throw new Failure(failure.findings().stream().map(mask::over).toList());
    }
  }
}
