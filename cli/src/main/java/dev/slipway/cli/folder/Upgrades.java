package dev.slipway.cli.folder;

import static java.util.Objects.requireNonNull;

import dev.slipway.cli.output.Strand;
import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.parallel.Together;
import dev.slipway.core.plan.Diagnoser;
import dev.slipway.core.plan.Plan;
import dev.slipway.core.plan.Step;
import dev.slipway.core.text.Prose;
import dev.slipway.doctor.way.Way;
import dev.slipway.fleet.maintenance.Campaign;
import dev.slipway.fleet.maintenance.Candidate;
import dev.slipway.fleet.maintenance.Passage;
import dev.slipway.fleet.maintenance.Timetable;
import dev.slipway.fleetfile.plan.Change;
import dev.slipway.fleetfile.site.HubSite;
import dev.slipway.fleetfile.site.HubState;
import dev.slipway.fleetfile.spec.MemberSpec;
import dev.slipway.fleetfile.spec.Source;
import dev.slipway.hosts.upgrade.Advance;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Lets the builds go: those that upgrade a cluster in stages, and all others at once.
 *
 * <p>A hub that is away cannot say what would move, nor what an earlier run has left unfinished.
 * The stages are then planned once it is back, and only a begun upgrade of its own host goes before
 * that.
 */
final class Upgrades implements Campaign.Crew {
  private static final String NEEDS_HUB = "upgrade-needs-hub";

  private final Setting setting;
  private final HubSite site;
  private final List<Build> all;
  private final Map<String, Build> builds = new LinkedHashMap<>();
  private final Map<String, Candidate> candidates = new LinkedHashMap<>();
  private HubState state;

  /** Null until the hub is back. */
  private @Nullable Timetable timetable;

  /** Plans the stages, and reports what may go wrong in them. */
  Upgrades(Setting setting, HubSite site, HubState state, List<Build> all)
      throws InterruptedException {
    this.setting = setting;
    this.site = site;
    this.state = state;
    this.all = all;
    List<Build> own =
        all.stream().filter(build -> build.source() instanceof Source.InFolder).toList();
    Together.each(own, this::candidate)
        .orFail()
        .forEach(
            (build, candidate) -> {
              builds.put(candidate.name(), build);
              candidates.put(candidate.name(), candidate);
            });
    // A hub that was not found in its host may yet be there, so that is not taken on trust.
    boolean unproved =
        state instanceof HubState.Absent
            && setting.fleet().hub().hostCluster().isPresent()
            && !waiting().isEmpty();
    if (!(state instanceof HubState.Silent) && !unproved) {
      timetable = plan();
    } else if (setting.accepted().contains(NEEDS_HUB) && !waiting().isEmpty()) {
      report(needsHub().unless(setting.accepted()));
      timetable = plan();
    }
  }

  private Candidate candidate(Build build) throws InterruptedException {
    Optional<MemberSpec> member = setting.fleet().memberAt(build.source());
    Optional<Advance> advance =
        setting.work().advance(setting.report(), build.name(), !build.failed());
    return new Candidate(
        member.map(MemberSpec::name).orElse("hub/" + build.name()),
        member.map(MemberSpec::labels).orElse(Map.of()),
        advance.map(it -> it.release().toString()).orElse(""),
        advance
            .filter(Advance::due)
            .map(it -> it.begun() ? Candidate.Need.THE_REST : Candidate.Need.ALL)
            .orElse(Candidate.Need.NOTHING),
        false,
        setting.fleet().hub().hostCluster().equals(Optional.of(build.source())));
  }

  private Timetable plan() {
    List<Candidate> clusters = List.copyOf(candidates.values());
    Set<String> unplanned =
        builds.entrySet().stream()
            .filter(each -> each.getValue().failed())
            .map(Map.Entry::getKey)
            .collect(Collectors.toSet());
    Timetable planned =
        state
            .client()
            .map(hub -> Timetable.of(clusters, unplanned, setting.fleet().upgrade(), hub))
            .orElseGet(() -> Timetable.withoutHub(clusters, unplanned, setting.fleet().upgrade()));
    planned.warnings().forEach(this::report);
    return planned;
  }

  /** Returns what it has shown. */
  List<Change> show() {
    List<Change> changes = new ArrayList<>();
    if (timetable != null) {
      timetable
          .entries()
          .forEach(
              it ->
                  changes.add(
                      new Change(
                          "upgrade/" + it.id(),
                          it.subject(),
                          it.description(),
                          it.objects(),
                          false)));
    } else if (!waiting().isEmpty()) {
      changes.add(
          Change.of(
              "upgrade/later",
              "stages",
              "Once the hub answers, upgrade %s in stages. What moves is shown and asked about then"
                  .formatted(Prose.list(waiting()))));
    }
    if (!changes.isEmpty()) {
      setting.show("upgrade", changes);
    }
    return changes;
  }

  /** One's failure stops no other, but for the stages after its own. */
  void run() throws InterruptedException {
    Timetable planned = timetable;
    Set<Build> held =
        builds.entrySet().stream()
            .filter(
                each ->
                    planned == null
                        ? waiting().contains(each.getKey())
                        : planned.includes(each.getKey()))
            .map(Map.Entry::getValue)
            .collect(Collectors.toSet());
    List<Job> jobs = new ArrayList<>();
    all.stream().filter(build -> !held.contains(build)).forEach(build -> jobs.add(build::run));
    if (planned != null) {
      jobs.add(() -> runStages(planned));
    }
    Together.each(jobs, Job::run).findings().forEach(this::report);
  }

  /**
   * For a hub that was away when the run was planned. Returns whether any stage has run.
   *
   * @param serves whether it is back
   */
  boolean catchUp(boolean serves) throws InterruptedException {
    if (timetable != null) {
      return false;
    }
    List<String> waiting = waiting();
    state = serves ? site.look() : state;
    if (!(state instanceof HubState.Serving)) {
      if (!waiting.isEmpty()) {
        report(needsHub());
      }
      return false;
    }
    candidates.replaceAll(
        (name, it) -> waiting.contains(name) ? it : it.with(Candidate.Need.NOTHING));
    Timetable planned = plan();
    timetable = planned;
    if (!show().isEmpty()) {
      setting.report().showFindings();
      if (!setting.yes() && !setting.report().ask("Go on?")) {
        throw new Failure(
            Finding.error(
                "not-confirmed",
                setting.fleet().name(),
                "The rest of the changes were not made.",
                "Answer yes, or add --yes."));
      }
    }
    runStages(planned);
    return !planned.stages().isEmpty();
  }

  private boolean runStages(Timetable planned) throws InterruptedException {
    for (Map.Entry<String, Build> other : builds.entrySet()) {
      // Its run may drain nodes too, and it is to take the replicas or to keep the hub up.
      boolean needed =
          planned.isJoined(other.getKey())
              || requireNonNull(candidates.get(other.getKey())).hostsHub();
      if (needed && !planned.stages().isEmpty() && !planned.includes(other.getKey())) {
        var _ = other.getValue().run();
      }
    }
    Passage passage =
        new Passage(
            new HubLine(site, state),
            setting.fleet().upgrade().timeout(),
            setting.accepted(),
            Way.of(setting.environment()));
    return new Campaign(passage, this).run(planned).isEmpty();
  }

  /** The upgrades that cannot go ahead without the hub. */
  private List<String> waiting() {
    return candidates.values().stream()
        .filter(it -> it.upgrades() && !(it.hostsHub() && it.need() == Candidate.Need.THE_REST))
        .map(Candidate::name)
        .toList();
  }

  private Finding needsHub() {
    return Finding.error(
            NEEDS_HUB,
            Prose.list(waiting()),
            "The hub does not answer, so no replicas can be handed over for the upgrade.",
            "Mend the hub, and run the same command again.")
        .asJudgement();
  }

  /** One that has run already only says how that went. */
  @Override
  public boolean build(String cluster) throws InterruptedException {
    return requireNonNull(builds.get(cluster)).run();
  }

  @Override
  public boolean perform(Step step) throws InterruptedException {
    Strand strand = new Strand(setting.report(), step.subject());
    try {
      var outcome = Plan.of(List.of(step)).run(strand.progress(), Diagnoser.NONE);
      outcome.findings().forEach(this::report);
      return outcome.succeeded();
    } finally {
      strand.end();
    }
  }

  @Override
  public void report(Finding finding) {
    setting.report().add(finding);
  }

  private interface Job {
    boolean run() throws InterruptedException;
  }
}
