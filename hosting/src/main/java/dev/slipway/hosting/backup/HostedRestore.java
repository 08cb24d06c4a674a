package dev.slipway.hosting.backup;

import dev.slipway.core.finding.Finding;
import dev.slipway.core.plan.Step;
import dev.slipway.core.plan.StepContext;
import dev.slipway.core.text.Prose;
import dev.slipway.hosting.etcd.DataFolder;
import dev.slipway.hosting.host.Change;
import dev.slipway.hosting.host.Host;
import dev.slipway.hosting.host.Rollouts;
import dev.slipway.hosting.install.Draft;
import dev.slipway.hosting.install.Installation;
import dev.slipway.hosting.reach.Access;
import dev.slipway.hosting.reach.Address;
import dev.slipway.hosting.reach.HostedEtcd;
import dev.slipway.hosting.settings.Part;
import dev.slipway.hosting.settings.Wishes;
import dev.slipway.localfleet.LocalFleet;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * An installation whose etcd gets a backup before any API server starts. The record says so until
 * all is written, so that no other command starts a hub on a part of it.
 */
public final class HostedRestore {
  private final Backup backup;
  private final Access access;
  private final Host host;
  private final Wishes wishes;
  private final Move move;
  private final Draft draft;
  private final Installation installation;
  private final long revision;

  /** Only looks. It throws a {@link Failure} with all that forbids an installation. */
  public HostedRestore(Backup backup, Access access, Wishes wishes) throws InterruptedException {
    this(
        backup,
        access,
        wishes,
        Move.of(
            new LocalRestore(backup, new LocalFleet(access.seat().environment()).hub()),
            access.host()));
  }

  private HostedRestore(Backup backup, Access access, Wishes wishes, Move move)
      throws InterruptedException {
    this.backup = backup;
    this.access = access;
    this.wishes = wishes;
    this.move = move;
    host = access.host();
    Draft plain =
        Draft.of(
            host,
            wishes,
            Optional.of(new Draft.Origin(backup.keys(), backup.source().kubernetes())),
            access.seat().environment());
    // A rerun keeps the revision, since some of etcd's members may have been given it.
    revision =
        plain.hub().restoringAt() != 0
            ? plain.hub().restoringAt()
            : DataFolder.revisionAfter(backup.data().revision(), Instant.now());
    // A hub that is there stays one that init can resume, until its data is about to go.
    draft =
        host.stored().isPresent()
            ? plain
            : new Draft(
                plain.hub().restoringAt(revision), plain.keys(), plain.secrets(), plain.warnings());
    installation = new Installation(access, draft);
  }

  /** The same restore, by what the host has now. */
  public HostedRestore afresh() throws InterruptedException {
    return new HostedRestore(backup, access, wishes, move);
  }

  public Installation installation() {
    return installation;
  }

  /** An error among them forbids the restore. */
  public List<Finding> findings() {
    Hazards hazards = new Hazards(backup);
    List<Finding> findings = new ArrayList<>(draft.warnings());
    findings.addAll(hazards.version(draft.hub().settings().images().kubernetes()));
    findings.addAll(hazards.staleness(move.seen()));
    findings.addAll(hazards.departures());
    boolean fromElsewhere = !backup.source().id().equals(host.id());
    if (fromElsewhere) {
      findings.addAll(hazards.pullMembers());
    }
    if (fromElsewhere && !move.coversTheSource()) {
      Stream<String> offered =
          host.stored().stream().flatMap(_ -> access.offered().stream()).map(Address::url);
      findings.add(hazards.rival(offered.toList()));
    }
    List<String> stranded = backup.membersOnLoopback();
    if (!stranded.isEmpty()) {
      findings.add(
          Finding.warning(
              "members-only-here",
              Prose.list(stranded),
              "The hub knows these members by a loopback address, which no pod can reach. They will not be Ready, and their workloads will run on untended, or where failover is on, also start elsewhere.",
              "Join each again by an address that the host's pods can reach, or unjoin it."));
    }
    return findings;
  }

  public List<Change> changes() {
    Map<String, Change> installed =
        installation.changes().stream().collect(Collectors.toMap(Change::id, change -> change));
    boolean replaces = host.stored().isPresent();
    return steps().stream()
        .filter(
            step ->
                installed.containsKey(step.id())
                    || step.id().equals("etcd/load")
                    || (step.id().equals("retire") && !move.isDone())
                    || (replaces && step.id().matches(".*/(stop|empty)")))
        .map(step -> installed.getOrDefault(step.id(), Change.of(step, List.of())))
        .toList();
  }

  public List<Step> steps() {
    List<Step> steps = new ArrayList<>(installation.groundwork());
    Rollouts rollouts = new Rollouts(host);
    Stream.of(Part.CONTROLLERS, Part.CONTROLLER_MANAGER, Part.APISERVER)
        .map(rollouts::stop)
        .forEach(steps::add);
    steps.add(
        Step.of(
            "restoring",
            "hub",
            "Record that a restore has begun",
            _ -> host.save(host.hub().restoringAt(revision))));
    if (!draft.hub().settings().store().external()) {
      steps.add(rollouts.stop(Part.ETCD));
      steps.add(
          Step.of(
              "etcd/empty",
              "hub",
              "Start etcd empty, and keep what it held beside that",
              step -> {
                host.apply(host.manifests().emptiedEtcd());
                step.await(rollouts.ready(Part.ETCD));
              }));
    }
    steps.add(
        Step.of(
            "etcd/load",
            "hub",
            "Write the backup's "
                + Prose.count(backup.lasting().size(), "object")
                + " to etcd, in place of all others",
            this::load));
    // Once more as it usually runs, which needs no image of Slipway's.
    steps.addAll(installation.etcd());
    steps.addAll(installation.server());
    move.step().ifPresent(steps::add);
    steps.add(
        Step.of(
            "restored",
            "hub",
            "Record that the restore is whole",
            _ -> host.save(host.hub().restored())));
    steps.addAll(installation.controllers());
    return steps;
  }

  private void load(StepContext step) throws IOException {
    long reached =
        HostedEtcd.use(
            host,
            etcd -> {
              etcd.replace(backup.lasting());
              return etcd.revision();
            });
    // An external etcd may count on from the very hub that was copied, or from nothing.
    if (reached < revision
        && !(backup.source().id().equals(host.id()) && reached > backup.data().revision())) {
      step.report(
          Finding.warning(
              "revisions-went-back",
              "etcd",
              "This etcd may count its revisions from below those of the hub that was copied. A client that has watched that hub would hear nothing of this one.",
              "Restart all that watches the hub: the agents of pull members, Argo CD, Flux."));
    }
  }
}
