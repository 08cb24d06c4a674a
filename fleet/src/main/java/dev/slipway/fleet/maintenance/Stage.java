package dev.slipway.fleet.maintenance;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/**
 * Clusters that are upgraded together.
 *
 * @param number from 1
 * @param name the user's, or ""
 */
public record Stage(int number, String name, List<Candidate> members) {
  /**
   * The stages of a run. It is pure. What was begun is finished first, then come the named stages,
   * and then the rest one at a time, in the order given and with the hub's host last.
   */
  public static List<Stage> plan(List<Candidate> candidates, UpgradeSpec spec) {
    List<Stage> stages = new ArrayList<>();
    BiConsumer<String, List<Candidate>> add =
        (name, members) -> {
          if (!members.isEmpty()) {
            stages.add(new Stage(stages.size() + 1, name, members));
          }
        };
    add.accept("", candidates.stream().filter(Candidate::unfinished).toList());
    List<Candidate> fresh =
        candidates.stream().filter(each -> each.upgrades() && !each.unfinished()).toList();
    for (UpgradeSpec.Selection named : spec.stages()) {
      add.accept(
          named.name(),
          fresh.stream().filter(each -> selecting(each, spec).equals(Optional.of(named))).toList());
    }
    fresh.stream()
        .filter(each -> selecting(each, spec).isEmpty())
        .sorted(Comparator.comparing(Candidate::hostsHub))
        .forEach(each -> add.accept("", List.of(each)));
    return List.copyOf(stages);
  }

  /** A name counts for more than labels, and labels alone never bring the hub's host forward. */
  private static Optional<UpgradeSpec.Selection> selecting(Candidate candidate, UpgradeSpec spec) {
    return Stream.concat(
            spec.stages().stream().filter(stage -> stage.members().contains(candidate.name())),
            spec.stages().stream()
                .filter(stage -> !candidate.hostsHub() && stage.matches(candidate.labels())))
        .findFirst();
  }

  public List<String> names() {
    return members.stream().map(Candidate::name).toList();
  }

  /** What the ids of its steps begin with. */
  public String id() {
    return "stage-" + number;
  }

  /** Such as "stage 2 (canary)". */
  public String title() {
    return "stage " + number + (name.isEmpty() ? "" : " (" + name + ")");
  }
}
