package dev.slipway.cli.folder;

import dev.slipway.cli.output.Report;
import dev.slipway.cli.output.StalledProgress;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.plan.Plan;
import dev.slipway.core.plan.Progress;
import dev.slipway.core.plan.Step;
import dev.slipway.doctor.way.Way;
import dev.slipway.fleetfile.folder.HubObject;
import dev.slipway.fleetfile.hub.Membership;
import dev.slipway.fleetfile.hub.Shipment;
import dev.slipway.fleetfile.hub.Stocktaking;
import dev.slipway.fleetfile.hub.Verification;
import dev.slipway.fleetfile.plan.Change;
import dev.slipway.fleetfile.plan.Holdings;
import dev.slipway.fleetfile.plan.MemberPlan;
import dev.slipway.fleetfile.plan.ObjectPlan;
import dev.slipway.fleetfile.site.HubSite;
import dev.slipway.fleetfile.site.HubState;
import dev.slipway.fleetfile.spec.FleetSpec;
import dev.slipway.fleetfile.spec.MemberSpec;
import dev.slipway.fleetfile.spec.Source;
import dev.slipway.kube.client.KubeClient;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** {@code plan} and {@code apply}: the clusters, the hub, its members, and then its objects. */
final class Assembly {
  private final Setting setting;
  private final HubSite site;
  private final Builds builds;
  private final FleetSpec fleet;
  private final Report report;
  private final Membership membership;
  private final Summary summary;
  private final List<Change> shown = new ArrayList<>();
  private List<Build> clusters = List.of();

  Assembly(Setting setting, HubSite site, Builds builds) {
    this.setting = setting;
    this.site = site;
    this.builds = builds;
    fleet = setting.fleet();
    report = setting.report();
    membership = new Membership(fleet, setting.ways());
    summary = new Summary(setting, site);
  }

  void run() throws IOException, InterruptedException {
    clusters = builds.awaitPlans();
    HubState state = builds.look(site);

    List<Finding> mistakes =
        new ArrayList<>(
            setting.known().moved(fleet.name(), site).stream()
                .map(it -> it.at(fleet.position()).unless(setting.accepted()))
                .toList());
    boolean hubPlanned =
        builds.ofHubHost().filter(Build::failed).isEmpty()
            && setting.attempt(
                () -> {
                  planHub(state);
                  mistakes.addAll(planContents(state));
                });
    if (!hubPlanned) {
      shown.clear();
    }
    // Unlike one cluster's trouble, a mistake in the files is mended before anything changes.
    mistakes.forEach(report::add);
    if (mistakes.stream().anyMatch(Finding::isError)) {
      return;
    }
    Upgrades upgrades = new Upgrades(setting, site, state, clusters);
    boolean quiet = show(hubPlanned, upgrades);
    if (setting.verb() == Verb.APPLY) {
      report.plans().confirm(fleet.name(), setting.yes() || quiet);
      apply(hubPlanned, upgrades);
      summary.conclude(clusters, quiet);
    }
  }

  private void planHub(HubState state) throws IOException, InterruptedException {
    shown.addAll(
        site.changes(
            state,
            builds.ofHubHost().filter(it -> !it.changes().isEmpty()).isPresent(),
            setting.onlooker()));
  }

  /** Returns what is wrong with the objects. */
  private List<Finding> planContents(HubState state) throws InterruptedException {
    if (state instanceof HubState.Silent) {
      shown.add(
          Change.of(
              "hub/contents",
              "hub",
              "Once it answers, bring its members and objects to the folder. Any removal is shown and asked about then"));
      return List.of();
    }
    MemberPlan members = planMembers(state.client(), Build::failed);
    members.findings().forEach(report::add);
    List<HubObject> objects = setting.folder().objects();
    ObjectPlan plan =
        planObjects(
            state
                .client()
                .map(hub -> new Stocktaking(hub, fleet.name()).of(objects))
                .orElseGet(() -> Holdings.ofNewHub(objects)));
    shown.addAll(members.changes());
    shown.addAll(plan.changes());
    return plan.findings();
  }

  private MemberPlan planMembers(Optional<KubeClient> hub, Predicate<Build> unfit)
      throws InterruptedException {
    Set<String> spared =
        clusters.stream()
            .filter(it -> it.source() instanceof Source.InFolder)
            .filter(unfit)
            .flatMap(it -> fleet.memberAt(it.source()).stream())
            .map(MemberSpec::name)
            .collect(Collectors.toSet());
    return MemberPlan.of(
            fleet,
            hub.map(Membership::stored).orElse(List.of()),
            membership.contacts(),
            setting.accepted())
        .sparing(spared);
  }

  private ObjectPlan planObjects(Holdings held) {
    return ObjectPlan.of(
        fleet.name(), held, setting.folder().coverage()::includes, setting.accepted());
  }

  /** Returns whether there is nothing to change. */
  private boolean show(boolean hubPlanned, Upgrades upgrades) {
    builds.show();
    List<Change> stages = upgrades.show();
    if (hubPlanned) {
      setting.show("hub", shown);
    } else {
      setting.tell("hub: cannot be planned, and is left as it is.");
    }
    return Summary.total(
        setting, clusters, Stream.concat(stages.stream(), shown.stream()).toList());
  }

  private void apply(boolean hubPlanned, Upgrades upgrades)
      throws IOException, InterruptedException {
    Optional<Build> host = builds.ofHubHost();
    // First where it can be, since simulated members start with it and an upgrade needs it.
    boolean serves = hubPlanned && host.isEmpty() && establish();
    upgrades.run();
    // A host whose stage has not come is as it was.
    if (hubPlanned && host.filter(it -> !it.failed()).isPresent()) {
      serves = establish();
    } else if (host.filter(Build::failed).isPresent()) {
      report.add(
          Finding.error(
              "hub-host-failed",
              "hub",
              "The hub runs in %s, whose run did not end well, so neither the hub, its members nor its objects were touched."
                  .formatted(host.get().name()),
              "Mend that cluster, and run the same command again."));
    }
    if (upgrades.catchUp(serves) && host.isPresent()) {
      serves = !host.get().failed() && establish();
    }
    builds.sumUp();
    if (serves) {
      var _ = setting.attempt(this::fill);
    }
  }

  private boolean establish() throws IOException, InterruptedException {
    return setting.attempt(() -> site.establish(setting.onlooker()));
  }

  /**
   * Planned again, since the builds may have taken long, and only now can every cluster be asked.
   */
  private void fill() throws InterruptedException {
    KubeClient hub = site.serving();
    setting.known().save(fleet.name(), site);
    MemberPlan members = planMembers(Optional.of(hub), build -> !build.succeeded());
    members.findings().forEach(report::add);
    setting.requireConsent(members.changes(), shown);
    membership.run(hub, members, report::progress).forEach(report::add);
    summary.members(Membership.stored(hub));

    Holdings held = new Stocktaking(hub, fleet.name()).of(setting.folder().objects());
    ObjectPlan objects = planObjects(held);
    objects.findings().forEach(report::add);
    if (objects.isSound()) {
      setting.requireConsent(objects.changes(), shown);
      ship(hub, held, objects, !members.tasks().isEmpty() || !objects.changes().isEmpty());
    }
  }

  /** What has left the folder goes last, once what may have taken its place works. */
  private void ship(KubeClient hub, Holdings held, ObjectPlan objects, boolean changed)
      throws InterruptedException {
    Shipment shipment = new Shipment(hub, objects);
    Verification verification =
        new Verification(
            hub,
            fleet,
            held.wanted().stream().map(Holdings.Wanted::object).toList(),
            Way.of(setting.environment()));
    Supplier<Progress> progress =
        () -> changed ? report.progress() : new StalledProgress(report::note);
    List<Step> first = new ArrayList<>(shipment.writes());
    Optional<Finding> hold = objects.hold().map(it -> it.unless(setting.accepted()));
    boolean proves = hold.filter(Finding::isError).isPresent();
    if (proves) {
      first.add(verification.beforeRemovals());
    }
    if (perform(first, progress, verification) && (!proves || verification.isSettled())) {
      hold.filter(_ -> !proves).ifPresent(report::add);
      var _ =
          perform(
              Stream.concat(shipment.removals().stream(), Stream.of(verification.step(changed)))
                  .toList(),
              progress,
              verification);
    } else {
      hold.filter(_ -> proves).ifPresent(report::add);
    }
    summary.objects(verification.standings());
  }

  private boolean perform(List<Step> steps, Supplier<Progress> progress, Verification verification)
      throws InterruptedException {
    var outcome = Plan.of(Shipment.chained(steps)).run(progress.get(), verification);
    outcome.findings().forEach(report::add);
    return outcome.succeeded();
  }
}
