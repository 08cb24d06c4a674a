package dev.slipway.cli.output;

import dev.slipway.core.plan.Plan;
import dev.slipway.core.plan.Progress;
import dev.slipway.core.plan.Step;
import dev.slipway.core.plan.StepResult;
import java.util.LinkedHashMap;
import java.util.SequencedMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Shows a plan of one cluster among others. A terminal gets one live line for the cluster; anything
 * else gets a plain line for each event.
 */
final class StrandProgress implements Progress {
  private static final Logger LOG = LoggerFactory.getLogger(StrandProgress.class);

  private final Screen screen;
  private final String cluster;
  private final SequencedMap<String, String> running = new LinkedHashMap<>();
  private int steps;
  private int ended;

  StrandProgress(Screen screen, String cluster) {
    this.screen = screen;
    this.cluster = cluster;
  }

  @Override
  public void planned(Plan plan) {
    steps += plan.steps().size();
  }

  @Override
  public void started(Step step) {
    doing(step, step.description());
  }

  @Override
  public void status(Step step, String text) {
    doing(step, step.description() + ": " + text);
  }

  @Override
  public void ended(StepResult result) {
    running.remove(result.step().id());
    ended++;
    tell(
        placed(result.step(), PlanProgress.ending(result)),
        result.state() == StepResult.State.FAILED);
  }

  private void doing(Step step, String text) {
    running.put(step.id(), placed(step, text));
    tell(placed(step, text), false);
  }

  private String placed(Step step, String text) {
    return step.subject().equals(cluster) ? text : step.subject() + ": " + text;
  }

  private void tell(String event, boolean stays) {
    LOG.info("{}: {}", cluster, event);
    if (stays || !screen.isTerminal()) {
      screen.print(Text.oneLine(cluster + "  " + event));
    }
    screen.showPart(
        cluster,
        "%s  [%d/%d] %s".formatted(cluster, ended, steps, String.join("; ", running.values())));
  }
}
