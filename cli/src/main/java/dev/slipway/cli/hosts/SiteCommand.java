package dev.slipway.cli.hosts;

import dev.slipway.cli.output.Report;
import dev.slipway.cli.output.ReportingCommand;
import dev.slipway.core.download.Downloader;
import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.state.FolderStore;
import dev.slipway.core.state.StateStore;
import dev.slipway.hosts.build.Task;
import dev.slipway.hosts.known.KnownClusters;
import dev.slipway.hosts.kubekey.Inventory;
import dev.slipway.hosts.observe.Observation;
import dev.slipway.hosts.observe.Observer;
import dev.slipway.hosts.observe.Site;
import dev.slipway.hosts.observe.Verdicts;
import dev.slipway.ssh.Connector;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import picocli.CommandLine.Mixin;

/** A command that checks files, and then connects to the hosts of each cluster in them. */
abstract class SiteCommand extends ReportingCommand {
  /** One line of a plan, as JSON has it. */
  record Change(String id, String subject, String description) {}

  @Mixin FileOptions files = new FileOptions();

  private final List<Change> changes = new ArrayList<>();

  abstract void run(Report report, Site site, KnownClusters known) throws InterruptedException;

  @Override
  protected final void run(Report report) throws InterruptedException {
    report.field("changes", changes);
    StateStore store = new FolderStore(invocation().home());
    for (Inventory inventory : load(report)) {
      try (Connector connector = new Connector(environment(), store);
          Site site = new Site(inventory, connector)) {
        run(report, site, new KnownClusters(store));
      } catch (Failure failure) {
        // One cluster's trouble does not keep the next from its turn.
        failure.findings().forEach(report::add);
      }
    }
  }

  List<Inventory> load(Report report) {
    return files.load(report, environment());
  }

  final Optional<Observation> observe(Report report, Site site, KnownClusters known)
      throws InterruptedException {
    String name = site.inventory().spec().name();
    report.note(name + ": reading its hosts");
    Verdicts verdicts = new Verdicts(finding -> finding.unless(files.accepted()), report::add);
    return new Observer(site, new Downloader(environment()), verdicts).observe(known.find(name));
  }

  static List<Change> changesIn(List<Task> tasks) {
    return tasks.stream()
        .filter(Task::isChange)
        .map(task -> new Change(task.id(), task.subject(), task.description()))
        .toList();
  }

  /** Adds to the JSON output, and prints by host. */
  final void show(Report report, String cluster, List<Change> planned, Consumer<String> print) {
    changes.addAll(planned);
    report.field("changes", changes);
    planned.stream()
        .collect(Collectors.groupingBy(Change::subject, LinkedHashMap::new, Collectors.toList()))
        .forEach(
            (subject, own) -> {
              print.accept(subject + ":");
              own.forEach(change -> print.accept("  " + change.description()));
            });
    print.accept(
        cluster
            + ": "
            + switch (planned.size()) {
              case 0 -> "nothing to change.";
              case 1 -> "1 change.";
              default -> planned.size() + " changes.";
            });
  }

  /** Shows the warnings so far, and throws unless the user agrees. */
  static void confirm(Report report, String cluster, boolean yes) {
    report.showFindings();
    if (!yes && !report.ask("Go on?")) {
      throw new Failure(
          Finding.error(
              "not-confirmed", cluster, "Nothing was changed.", "Answer yes, or add --yes."));
    }
  }
}
