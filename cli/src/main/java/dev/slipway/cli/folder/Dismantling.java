package dev.slipway.cli.folder;

import dev.slipway.cli.output.Report;
import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.finding.Severity;
import dev.slipway.core.plan.Diagnoser;
import dev.slipway.core.plan.Plan;
import dev.slipway.core.text.Prose;
import dev.slipway.fleet.api.cluster.Cluster;
import dev.slipway.fleetfile.hub.Membership;
import dev.slipway.fleetfile.hub.Shipment;
import dev.slipway.fleetfile.hub.Stocktaking;
import dev.slipway.fleetfile.plan.Change;
import dev.slipway.fleetfile.plan.Holdings;
import dev.slipway.fleetfile.plan.MemberPlan;
import dev.slipway.fleetfile.plan.ObjectPlan;
import dev.slipway.fleetfile.site.HubSite;
import dev.slipway.fleetfile.site.HubState;
import dev.slipway.fleetfile.site.LocalSite;
import dev.slipway.fleetfile.spec.FleetSpec;
import dev.slipway.fleetfile.spec.HubSpec;
import dev.slipway.fleetfile.spec.Source;
import dev.slipway.kube.client.KubeClient;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** {@code delete}: the hub's objects, its members, the hub, and then the clusters. */
final class Dismantling {
  /**
   * What a hub has of the Fleet.
   *
   * @param strangers its members and objects that are not the Fleet's, for whose sake it stays
   */
  private record Contents(ObjectPlan objects, MemberPlan members, List<String> strangers) {
    List<Change> changes() {
      return Stream.concat(objects.changes().stream(), members.changes().stream()).toList();
    }
  }

  private final Setting setting;
  private final HubSite site;
  private final Builds builds;
  private final FleetSpec fleet;
  private final Report report;
  private final Membership membership;
  private final List<Change> shown = new ArrayList<>();

  Dismantling(Setting setting, HubSite site, Builds builds) {
    this.setting = setting;
    this.site = site;
    this.builds = builds;
    fleet = setting.fleet();
    report = setting.report();
    membership = new Membership(fleet, setting.ways());
  }

  void run() throws IOException, InterruptedException {
    List<Build> clusters = builds.awaitPlans();
    HubState state = builds.look(site);
    plan(state);
    builds.show();
    setting.show("hub", shown);
    boolean quiet = Summary.total(setting, clusters, shown);
    report.plans().confirm(fleet.name(), setting.yes() || quiet);

    List<Finding> trouble = setting.troubleOf(() -> takeDown(state));
    boolean consented =
        trouble.stream().noneMatch(it -> it.judgement() || it.code().equals("not-confirmed"));
    if (!trouble.isEmpty() && !(consented && allGoes())) {
      throw new Failure(
          Stream.concat(
                  trouble.stream(),
                  Stream.of(
                      Finding.error(
                          "delete-unfinished",
                          fleet.name(),
                          "No cluster was deleted, since the hub has not let go of all that it holds.",
                          "Mend the cause, and run the same command again.")))
              .toList());
    }
    trouble.forEach(finding -> report.add(finding.withSeverity(Severity.WARNING)));
    setting.known().forget(fleet.name());
    builds.run();
    builds.sumUp();
    if (!report.failed()) {
      report.line(fleet.name() + (quiet ? " is gone already." : " is deleted."));
    }
  }

  private void plan(HubState state) throws IOException, InterruptedException {
    setting.known().moved(fleet.name(), site).ifPresent(this::heed);
    boolean shared = false;
    if (state instanceof HubState.Serving(KubeClient hub)) {
      Contents contents = contentsOf(hub);
      shown.addAll(contents.changes());
      shared = stays(contents);
    } else if (state instanceof HubState.Silent && site instanceof LocalSite) {
      shown.add(
          Change.of(
              "hub/resume",
              "hub",
              "Resume the local fleet, to take its objects and members off the hub. They are shown and asked about then"));
    } else if (state instanceof HubState.Silent(List<Finding> why)) {
      heed(unasked(why));
    }
    boolean keep = shared;
    List<Finding> trouble = setting.troubleOf(() -> shown.addAll(site.removal(keep)));
    if (!trouble.isEmpty()
        && builds.ofHubHost().isEmpty()
        && !setting.accepted().contains("hub-unreachable")) {
      throw new Failure(trouble);
    }
  }

  /**
   * A host that was built from here has no bookmark only if its hub never served, or has been
   * removed.
   */
  private Finding unasked(List<Finding> why) {
    Finding finding =
        Finding.error(
            "hub-unreachable",
            "hub",
            "The hub cannot be asked, so what else it serves is unknown, and members that stay may keep their workloads. "
                + why.getFirst().message(),
            why.getFirst().fix());
    boolean begun =
        setting.known().find(fleet.name()).isEmpty()
            && builds
                .ofHubHost()
                .filter(it -> setting.work().wasAppliedHere(it.name()))
                .isPresent();
    return begun ? finding.withSeverity(Severity.WARNING) : finding.asJudgement();
  }

  /** Whether the hub and every member are in clusters that are deleted anyway. */
  private boolean allGoes() {
    return builds.ofHubHost().isPresent()
        && fleet.sources().stream().allMatch(Source.InFolder.class::isInstance);
  }

  private Contents contentsOf(KubeClient hub) throws InterruptedException {
    List<Cluster> stored = Membership.stored(hub);
    MemberPlan members = MemberPlan.ofRemoval(fleet, stored, membership.contacts());
    Stocktaking stock = new Stocktaking(hub, fleet.name());
    Holdings held = stock.of(List.of());
    ObjectPlan objects = ObjectPlan.ofRemoval(fleet.name(), held);
    objects.findings().forEach(report::add);
    if (fleet.members().stream().anyMatch(it -> it.source() instanceof Source.Existing)) {
      objects.dataAtStake().forEach(this::heed);
    }
    Stream<String> others =
        stored.stream()
            .map(Cluster::name)
            .filter(name -> members.tasks().stream().noneMatch(it -> it.name().equals(name)))
            .map(name -> "the member " + name);
    return new Contents(
        objects, members, Stream.concat(others, stock.strangers(held).stream()).toList());
  }

  /** A hub with no trace of the Fleet is somebody else's too. */
  private boolean stays(Contents contents) {
    boolean neverApplied =
        contents.changes().isEmpty() && setting.known().find(fleet.name()).isEmpty();
    if (fleet.hub() instanceof HubSpec.Existing || contents.strangers().isEmpty()) {
      return neverApplied && builds.ofHubHost().isEmpty();
    }
    String message = "Beside what is the Fleet's, the hub has " + Prose.list(contents.strangers());
    String fix = "To remove the hub too, first take those off it.";
    if (builds.ofHubHost().isEmpty()) {
      report.add(Finding.warning("hub-still-used", "hub", message + ", so it stays.", fix));
      return true;
    }
    heed(
        Finding.error("hub-still-used", "hub", message + ", and it would go with its host.", fix)
            .asJudgement());
    return false;
  }

  private void heed(Finding finding) {
    Finding left = finding.unless(setting.accepted());
    if (left.isError()) {
      throw new Failure(left);
    }
    report.add(left);
  }

  private void takeDown(HubState before) throws IOException, InterruptedException {
    boolean resumes = before instanceof HubState.Silent && site instanceof LocalSite;
    if (resumes) {
      ((LocalSite) site).resume(setting.onlooker());
    }
    boolean shared = false;
    if (resumes || before instanceof HubState.Serving) {
      KubeClient hub = site.serving();
      Contents contents = contentsOf(hub);
      shared = stays(contents);
      setting.requireConsent(
          Stream.concat(contents.changes().stream(), site.removal(shared).stream()).toList(),
          shown);
      Plan.of(Shipment.chained(new Shipment(hub, contents.objects()).removals()))
          .run(report.progress(), Diagnoser.NONE)
          .throwIfFailed();
      List<Finding> found = membership.run(hub, contents.members(), report::progress);
      if (found.stream().anyMatch(Finding::isError)) {
        throw new Failure(found);
      }
      found.forEach(report::add);
    } else if (shown.isEmpty()) {
      return;
    }
    site.remove(shared, setting.onlooker());
  }
}
