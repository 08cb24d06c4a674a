package dev.slipway.cli.folder;

import static java.util.Objects.requireNonNull;

import dev.slipway.cli.fleet.HostAccess;
import dev.slipway.cli.output.Causes;
import dev.slipway.cli.output.Plans;
import dev.slipway.cli.output.Report;
import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.state.FolderStore;
import dev.slipway.core.state.Folders;
import dev.slipway.fleetfile.folder.Folder;
import dev.slipway.fleetfile.plan.Change;
import dev.slipway.fleetfile.site.ExistingSite;
import dev.slipway.fleetfile.site.HostedSite;
import dev.slipway.fleetfile.site.HubSite;
import dev.slipway.fleetfile.site.KnownFleets;
import dev.slipway.fleetfile.site.LocalSite;
import dev.slipway.fleetfile.site.Onlooker;
import dev.slipway.fleetfile.site.Ways;
import dev.slipway.fleetfile.spec.FleetSpec;
import dev.slipway.fleetfile.spec.HubSpec;
import dev.slipway.fleetfile.spec.MemberSpec;
import dev.slipway.fleetfile.spec.Source;
import dev.slipway.hosting.reach.Access;
import dev.slipway.kube.client.ApiException;
import dev.slipway.kube.config.Kubeconfig;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * One command on one checked folder.
 *
 * @param accepted the codes of the errors that the user has overruled
 * @param yes whether the user has agreed to any plan beforehand
 */
public record Setting(
    Verb verb,
    Folder folder,
    ClusterWork work,
    Report report,
    Map<String, String> environment,
    Set<String> accepted,
    boolean yes) {
  /** A part of the run that may fail without ending it. */
  @FunctionalInterface
  interface Attempt {
    void run() throws IOException, InterruptedException;
  }

  public void run() throws IOException, InterruptedException {
    try (var _ =
            verb == Verb.PLAN
                ? null
                : known().lock(fleet().name(), "slipway " + verb.name().toLowerCase(Locale.ROOT));
        HubSite site = site();
        Builds builds = new Builds(this)) {
      if (verb == Verb.DELETE) {
        new Dismantling(this, site, builds).run();
      } else {
        new Assembly(this, site, builds).run();
      }
    }
  }

  FleetSpec fleet() {
    return folder.fleet();
  }

  KnownFleets known() {
    return new KnownFleets(new FolderStore(Folders.of(environment).home()));
  }

  Ways ways() {
    return new Ways(
        environment, source -> work.endpoint(requireNonNull(folder.names().get(source))));
  }

  Onlooker onlooker() {
    return new Onlooker(
        report::note, report::progress, finding -> report.add(Respelling.of(finding)));
  }

  String nameOf(Source source) {
    return Optional.ofNullable(folder.names().get(source))
        .or(() -> fleet().memberAt(source).map(MemberSpec::name))
        .orElse("its host");
  }

  /** A line of the plan. */
  void tell(String line) {
    if (verb == Verb.PLAN) {
      report.line(line);
    } else {
      report.tell(line);
    }
  }

  void show(String title, List<Change> changes) {
    report
        .plans()
        .show(
            title,
            changes.stream()
                .map(
                    it ->
                        new Plans.Change(
                            it.id(),
                            it.subject(),
                            it.description(),
                            it.objects(),
                            "",
                            it.removal()))
                .toList(),
            this::tell);
  }

  /** Shows and asks about the removals that could not be known when the plan was agreed to. */
  void requireConsent(List<Change> due, List<Change> shown) {
    Set<String> agreed = shown.stream().map(Change::id).collect(Collectors.toSet());
    List<Change> surprises =
        due.stream().filter(it -> it.removal() && !agreed.contains(it.id())).toList();
    if (!surprises.isEmpty()) {
      show("hub", surprises);
      report.showFindings();
      if (!yes && !report.ask("Go on?")) {
        throw new Failure(
            Finding.error(
                "not-confirmed",
                fleet().name(),
                "The rest of the changes were not made.",
                "Answer yes, or add --yes."));
      }
    }
  }

  /** Returns whether it went well, and reports why not. */
  boolean attempt(Attempt attempt) throws IOException, InterruptedException {
    List<Finding> trouble = troubleOf(attempt);
    trouble.forEach(report::add);
    return trouble.isEmpty();
  }

  /** What it ended in; nothing if it went well. */
  List<Finding> troubleOf(Attempt attempt) throws IOException, InterruptedException {
    try {
      attempt.run();
      return List.of();
    } catch (Failure | ApiException e) {
      return Causes.of(e, fleet().name()).stream().map(Respelling::of).toList();
    }
  }

  private HubSite site() {
    return switch (fleet().hub()) {
      case HubSpec.Local _ -> new LocalSite(fleet(), environment);
      case HubSpec.Existing(Source.Existing server) -> new ExistingSite(server, ways());
      case HubSpec.Hosted hosted ->
          new HostedSite(hosted, nameOf(hosted.host()), ways(), () -> access(hosted));
    };
  }

  private Optional<Access> access(HubSpec.Hosted hub) {
    if (hub.host() instanceof Source.Existing host) {
      return Optional.of(
          HostAccess.to(host.kubeconfig(), host.context(), hub.namespace(), environment));
    }
    return ways()
        .endpoint(hub.host())
        .map(
            endpoint ->
                known()
                    .saveHostKubeconfig(
                        fleet().name(), Kubeconfig.render(nameOf(hub.host()), endpoint)))
        .map(file -> HostAccess.to(Optional.of(file), "", hub.namespace(), environment));
  }

  /** Leaves out the environment, which may hold secrets. */
  @Override
  public String toString() {
    return verb + " " + fleet().name();
  }
}
