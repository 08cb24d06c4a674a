package dev.slipway.cli.aws;

import dev.slipway.aws.site.Audience;
import dev.slipway.cli.output.Plans;
import dev.slipway.cli.output.Report;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.plan.Progress;
import java.util.List;
import java.util.Set;

/**
 * The audience of a command's run.
 *
 * @param yes whether the user has agreed to any plan beforehand
 */
public record Terminal(Report output, Plans plans, Set<String> accepted, boolean yes)
    implements Audience {
  @Override
  public void note(String text) {
    output.note(text);
  }

  @Override
  public void line(String text) {
    output.line(text);
  }

  @Override
  public void report(Finding finding) {
    output.add(finding);
  }

  @Override
  public void show(String cluster, List<Change> changes) {
    plans.show(cluster, shown(changes), output::line);
  }

  @Override
  public void agree(String cluster, List<Change> changes) {
    plans.show(cluster, shown(changes), output::tell);
    plans.confirm(cluster, yes || changes.isEmpty());
  }

  @Override
  public Progress progress() {
    return output.progress();
  }

  private static List<Plans.Change> shown(List<Change> changes) {
    return changes.stream()
        .map(it -> new Plans.Change(it.id(), it.subject(), it.description(), it.details()))
        .toList();
  }
}
