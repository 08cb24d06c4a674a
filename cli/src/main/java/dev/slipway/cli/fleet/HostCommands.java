package dev.slipway.cli.fleet;

import dev.slipway.cli.output.Plans;
import dev.slipway.cli.output.Report;
import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.text.Prose;
import dev.slipway.hosting.host.Change;
import dev.slipway.hosting.reach.Access;
import java.util.List;

/** What the commands for a hub on Kubernetes share. */
final class HostCommands {
  private HostCommands() {}

  /** Shows the plan, and throws unless it may run and the user agrees. */
  static void confirm(Report report, List<Finding> findings, List<Change> changes, boolean yes) {
    if (findings.stream().anyMatch(Finding::isError)) {
      throw new Failure(findings);
    }
    findings.forEach(report::add);
    Plans plans = new Plans(report);
    plans.show(
        "hub",
        changes.stream()
            .map(
                change ->
                    new Plans.Change(change.id(), "hub", change.description(), change.objects()))
            .toList(),
        report::tell);
    plans.confirm("hub", yes || changes.isEmpty());
  }

  static void describe(Report report, Access.Proved way) {
    report.field("kubeconfig", way.kubeconfig().toString());
    report.field("server", way.server());
    report.field("tunnel", way.tunnel());
    report.field("membersAddress", way.forMembers().orElse(""));
    report.line(
        way.tunnel()
            ? "The hub is Ready, through a tunnel that its kubeconfig opens by itself."
            : "The hub is Ready at " + way.server() + ".");
    report.line("It has a kubeconfig of its own, which is not the host's:");
    String file = Prose.shell(way.kubeconfig().toString());
    report.line("  kubectl --kubeconfig " + file + " get clusters");
    report.line("  slipway fleet join NAME --cluster-kubeconfig FILE --kubeconfig " + file);
  }
}
