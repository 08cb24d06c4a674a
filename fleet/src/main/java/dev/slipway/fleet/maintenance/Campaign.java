package dev.slipway.fleet.maintenance;

import dev.slipway.core.finding.Finding;
import dev.slipway.core.parallel.Together;
import dev.slipway.core.plan.Step;
import dev.slipway.core.text.Prose;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Carries out a {@link Timetable}. Each stage hands its replicas over, is upgraded, and gets them
 * back before the next begins.
 */
public record Campaign(Passage passage, Crew crew) {
  /** Does the work, and tells the user. It is called from several threads at once. */
  public interface Crew {
    /** Brings the cluster to its file, and returns whether that went well. */
    boolean build(String cluster) throws InterruptedException;

    /** Runs the step, reports its findings, and returns whether it went well. */
    boolean perform(Step step) throws InterruptedException;

    void report(Finding finding);
  }

  /** Returns the clusters that were not built, since a stage failed before their turn. */
  public List<String> run(Timetable timetable) throws InterruptedException {
    List<Stage> stages = timetable.stages();
    for (Stage stage : stages) {
      List<String> later =
          stages.stream().skip(stage.number()).flatMap(next -> next.names().stream()).toList();
      List<String> unplanned = timetable.unplannedIn(stage);
      if (!unplanned.isEmpty() || !handOver(stage, timetable)) {
        List<String> untouched = Stream.concat(stage.names().stream(), later.stream()).toList();
        String how =
            unplanned.isEmpty()
                ? "could not hand its replicas over"
                : "has no plan for " + Prose.list(unplanned);
        crew.report(stopped(stage, how, untouched, ""));
        return untouched;
      }
      Map<Candidate, Boolean> outcomes =
          Together.each(stage.members(), member -> upgrade(stage, member, timetable)).orFail();
      List<String> failed =
          stage.members().stream()
              .filter(member -> Boolean.FALSE.equals(outcomes.get(member)))
              .map(Candidate::name)
              .toList();
      if (!failed.isEmpty()) {
        String meanwhile =
            failed.stream().anyMatch(timetable::isJoined)
                ? " Replicas that were handed over run elsewhere meanwhile; `slipway fleet uncordon NAME` would call them back."
                : "";
        crew.report(stopped(stage, "failed on " + Prose.list(failed), later, meanwhile));
        return later;
      }
    }
    return List.of();
  }

  private boolean handOver(Stage stage, Timetable timetable) throws InterruptedException {
    Optional<Timetable.Entry> entry = timetable.handOver(stage);
    return entry.isEmpty()
        || crew.perform(
            entry.get().step(new HandOver(passage, stage, timetable.fatesIn(stage))::run));
  }

  private boolean upgrade(Stage stage, Candidate member, Timetable timetable)
      throws InterruptedException {
    Optional<Timetable.Entry> entry = timetable.handBack(stage, member);
    return crew.build(member.name())
        && (entry.isEmpty() || crew.perform(entry.get().step(new HandBack(passage, member)::run)));
  }

  private static Finding stopped(
      Stage stage, String how, List<String> untouched, String meanwhile) {
    return Finding.error(
        "upgrade-stopped",
        stage.title(),
        "The fleet's upgrade has stopped: %s %s.%s"
            .formatted(
                stage.title(),
                how,
                untouched.isEmpty()
                    ? ""
                    : " This run has not touched %s.".formatted(Prose.list(untouched))),
        "Mend what the other findings name, and run the same command again: it goes on from here."
            + meanwhile);
  }
}
