package dev.slipway.cli.output;

import dev.slipway.core.plan.Plan;
import dev.slipway.core.plan.Progress;
import dev.slipway.core.plan.Step;
import dev.slipway.core.plan.StepResult;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.SequencedMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Shows a plan as it runs. A terminal gets one live line for each subject, and keeps the last;
 * anything else gets a plain line for each event.
 */
final class PlanProgress implements Progress {
  private static final Logger LOG = LoggerFactory.getLogger(PlanProgress.class);

  /** How far one host or cluster has got. */
  private static final class Track {
    private final SequencedMap<String, String> running = new LinkedHashMap<>();
    private int steps;
    private int ended;
    private StepResult.State outcome = StepResult.State.DONE;
  }

  private final Screen screen;
  private final Map<String, Track> tracks = new LinkedHashMap<>();
  private int nameWidth;

  PlanProgress(Screen screen) {
    this.screen = screen;
  }

  @Override
  public void planned(Plan plan) {
    for (Step step : plan.steps()) {
      trackOf(step).steps++;
      nameWidth = Math.max(nameWidth, step.subject().length());
    }
  }

  @Override
  public void started(Step step) {
    trackOf(step).running.put(step.id(), step.description());
    tell(step, step.description());
  }

  @Override
  public void status(Step step, String text) {
    String doing = step.description() + ": " + text;
    trackOf(step).running.put(step.id(), doing);
    tell(step, doing);
  }

  @Override
  public void ended(StepResult result) {
    Step step = result.step();
    Track track = trackOf(step);
    track.running.remove(step.id());
    track.ended++;
    if (result.state() != StepResult.State.DONE && track.outcome != StepResult.State.FAILED) {
      track.outcome = result.state();
    }
    tell(step, ending(result));
    if (screen.isTerminal() && track.ended == track.steps) {
      screen.print(line(step.subject(), word(track.outcome)));
    }
  }

  static String ending(StepResult result) {
    String took = String.format(Locale.ROOT, " (%.1f s)", result.took().toMillis() / 1000.0);
    return result.step().description()
        + ": "
        + word(result.state())
        + (result.state() == StepResult.State.SKIPPED ? "" : took);
  }

  private Track trackOf(Step step) {
    return tracks.computeIfAbsent(step.subject(), _ -> new Track());
  }

  private void tell(Step step, String event) {
    LOG.info("{}: {}", step.subject(), event);
    if (screen.isTerminal()) {
      screen.show(
          tracks.entrySet().stream()
              .filter(entry -> entry.getValue().ended < entry.getValue().steps)
              .map(entry -> line(entry.getKey(), summary(entry.getValue())))
              .toList());
    } else {
      screen.print(Text.oneLine(line(step.subject(), event)));
    }
  }

  private static String summary(Track track) {
    String doing = track.running.isEmpty() ? "waiting" : String.join("; ", track.running.values());
    return "[" + track.ended + "/" + track.steps + "] " + doing;
  }

  private String line(String subject, String text) {
    return subject + " ".repeat(nameWidth - subject.length() + 2) + text;
  }

  private static String word(StepResult.State state) {
    return state.name().toLowerCase(Locale.ROOT);
  }
}
