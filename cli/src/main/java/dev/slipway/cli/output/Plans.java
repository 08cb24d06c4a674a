package dev.slipway.cli.output;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.plan.Step;
import dev.slipway.core.text.Prose;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Shows a command's plans, gathers their changes for the JSON output, and asks for consent. */
public class Plans {
  /**
   * One line of a plan, as JSON has it.
   *
   * @param objects what it makes (+), changes (~), deletes (-) and keeps (=) in a cluster
   * @param step the step of an upgrade that it is part of, or ""
   * @param removal whether it takes something out of the cluster for good
   */
  public record Change(
      String id,
      String subject,
      String description,
      List<String> objects,
      String step,
      boolean removal) {
    public Change(String id, String subject, String description, List<String> objects) {
      this(id, subject, description, objects, "", false);
    }

    public Change(String id, String subject, String description) {
      this(id, subject, description, List.of());
    }
  }

  private final Report report;
  private final List<Change> changes = new ArrayList<>();

  public Plans(Report report) {
    this.report = report;
    report.field("changes", changes);
  }

  public static List<Change> changesOf(List<Step> steps) {
    return steps.stream()
        .map(step -> new Change(step.id(), step.subject(), step.description()))
        .toList();
  }

  /** Adds to the JSON output, and prints by subject. */
  public void show(String cluster, List<Change> planned, Consumer<String> print) {
    changes.addAll(planned);
    report.field("changes", changes);
    planned.stream()
        .collect(Collectors.groupingBy(Change::step, LinkedHashMap::new, Collectors.toList()))
        .forEach(
            (step, own) -> {
              if (!step.isEmpty()) {
                print.accept("Upgrade " + step + ":");
              }
              showBySubject(own, line -> print.accept(step.isEmpty() ? line : "  " + line));
            });
    long removals = planned.stream().filter(Change::removal).count();
    print.accept(
        cluster
            + ": "
            + (planned.isEmpty() ? "nothing to change" : Prose.count(planned.size(), "change"))
            + (removals == 0 ? "." : ", among them " + Prose.count(removals, "removal") + "."));
  }

  private static void showBySubject(List<Change> planned, Consumer<String> print) {
    planned.stream()
        .collect(Collectors.groupingBy(Change::subject, LinkedHashMap::new, Collectors.toList()))
        .forEach(
            (subject, own) -> {
              print.accept(subject + ":");
              for (Change change : own) {
                print.accept((change.removal() ? "  REMOVAL: " : "  ") + change.description());
                change.objects().forEach(object -> print.accept("    " + object));
              }
            });
  }

  /** Shows the warnings so far, and throws unless the user agrees. */
  public void confirm(String cluster, boolean yes) {
    report.showFindings();
    if (!yes && !report.ask("Go on?")) {
      throw new Failure(
          Finding.error(
              "not-confirmed", cluster, "Nothing was changed.", "Answer yes, or add --yes."));
    }
  }
}
