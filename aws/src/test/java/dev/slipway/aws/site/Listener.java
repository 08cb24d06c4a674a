package dev.slipway.aws.site;

import dev.slipway.aws.cloud.Change;
import dev.slipway.core.finding.Finding;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;

/** Keeps all that it is told, and agrees to every plan. */
final class Listener implements Audience {
  final List<Finding> findings = new CopyOnWriteArrayList<>();
  final List<Change> changes = new CopyOnWriteArrayList<>();
  final List<String> lines = new CopyOnWriteArrayList<>();

  /** Runs when a plan is put to it. */
  Runnable whenAsked = () -> {};

  List<String> ids() {
    return changes.stream().map(Change::id).toList();
  }

  String everything() {
    return findings + "\n" + changes + "\n" + lines;
  }

  @Override
  public void note(String text) {
    lines.add(text);
  }

  @Override
  public void line(String text) {
    lines.add(text);
  }

  @Override
  public void report(Finding finding) {
    findings.add(finding);
  }

  @Override
  public Set<String> accepted() {
    return Set.of();
  }

  @Override
  public void show(String cluster, List<Change> plan) {
    changes.addAll(plan);
  }

  @Override
  public void agree(String cluster, List<Change> plan) {
    changes.addAll(plan);
    whenAsked.run();
  }

  @Override
  public dev.slipway.core.plan.Progress progress() {
    return new dev.slipway.core.plan.Progress() {
      @Override
      public void status(dev.slipway.core.plan.Step step, String text) {
        lines.add(text);
      }
    };
  }
}
