package dev.slipway.fleet.maintenance;

import dev.slipway.core.finding.Finding;
import dev.slipway.core.plan.Step;
import dev.slipway.core.text.Prose;
import dev.slipway.fleet.api.cluster.Cluster;
import dev.slipway.kube.client.KubeClient;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * The stages of a run, with what each will move. Making one only reads.
 *
 * @param unplanned the clusters whose own plans have failed
 * @param joined the clusters that the hub has as members; no other hands anything over
 * @param fates by the stage's number
 */
public record Timetable(
    List<Stage> stages, Set<String> unplanned, Set<String> joined, Map<Integer, List<Fate>> fates) {
  /** One line of the plan. */
  public record Entry(String id, String subject, String description, List<String> objects) {
    Step step(Step.Action action) {
      return Step.of(id, subject, description, action);
    }
  }

  /** For clusters that no hub knows. */
  public static Timetable withoutHub(
      List<Candidate> clusters, Set<String> unplanned, UpgradeSpec spec) {
    return new Timetable(Stage.plan(clusters, spec), unplanned, Set.of(), Map.of());
  }

  /**
   * Give it all that the run builds, since the hub may know that one's maintenance is unfinished.
   */
  public static Timetable of(
      List<Candidate> clusters, Set<String> unplanned, UpgradeSpec spec, KubeClient hub) {
    Map<String, Cluster> members =
        Holdings.clustersOf(hub).stream()
            .collect(Collectors.toMap(Cluster::name, member -> member));
    List<Stage> stages =
        Stage.plan(
            clusters.stream()
                .map(
                    each ->
                        Optional.ofNullable(members.get(each.name()))
                            .map(member -> each.knownAs(member, !unplanned.contains(each.name())))
                            .orElse(each))
                .toList(),
            spec);
    Map<Integer, List<Fate>> fates = new TreeMap<>();
    if (!stages.isEmpty()) {
      Preview preview = new Preview(Holdings.read(hub));
      stages.forEach(stage -> fates.put(stage.number(), preview.fates(stage)));
    }
    return new Timetable(stages, unplanned, members.keySet(), fates);
  }

  public boolean includes(String cluster) {
    return stages.stream().anyMatch(stage -> stage.names().contains(cluster));
  }

  public List<Entry> entries() {
    List<Entry> entries = new ArrayList<>();
    for (Stage stage : reachable()) {
      handOver(stage).ifPresent(entries::add);
      for (Candidate member : stage.members()) {
        if (member.upgrades()) {
          String verb =
              member.unfinished() && member.need() == Candidate.Need.THE_REST
                  ? "Finish upgrading"
                  : "Upgrade";
          entries.add(
              entry(
                  stage,
                  member.name() + "/upgrade",
                  "%s %s to Kubernetes %s".formatted(verb, member.name(), member.release()),
                  List.of()));
        }
      }
      stage.members().forEach(member -> handBack(stage, member).ifPresent(entries::add));
    }
    return entries;
  }

  /** For each stage that may interrupt a workload, and for stages that cannot begin. */
  public List<Finding> warnings() {
    List<Finding> warnings = new ArrayList<>();
    for (Stage stage : reachable()) {
      List<String> exposed =
          fatesIn(stage).stream()
              .filter(fate -> !fate.isSafe() && fate.healthy())
              .map(fate -> fate.workload() + ": " + fate.detail())
              .distinct()
              .toList();
      if (!exposed.isEmpty()) {
        warnings.add(
            Finding.warning(
                    "workloads-exposed",
                    stage.title(),
                    "The upgrade of %s may interrupt %s that can run nowhere else meanwhile."
                        .formatted(
                            Prose.list(stage.names()), Prose.count(exposed.size(), "workload")),
                    "Nodes are still drained in turn, within disruption budgets. For more than that, let their policies use another member.")
                .withEvidence(exposed));
      }
    }
    stages.stream().skip(reachable().size()).findFirst().map(this::held).ifPresent(warnings::add);
    return warnings;
  }

  private Finding held(Stage first) {
    List<String> waiting =
        stages.stream().skip(first.number() - 1L).flatMap(stage -> stage.names().stream()).toList();
    return Finding.warning(
        "upgrade-held",
        first.title(),
        "There is no plan for %s, so this run leaves %s alone."
            .formatted(Prose.list(unplannedIn(first)), Prose.list(waiting)),
        "Mend what the other findings name.");
  }

  private List<Stage> reachable() {
    return stages.stream().takeWhile(stage -> unplannedIn(stage).isEmpty()).toList();
  }

  List<String> unplannedIn(Stage stage) {
    return stage.names().stream().filter(unplanned::contains).toList();
  }

  public boolean isJoined(String cluster) {
    return joined.contains(cluster);
  }

  List<Fate> fatesIn(Stage stage) {
    return fates.getOrDefault(stage.number(), List.of());
  }

  Optional<Entry> handOver(Stage stage) {
    List<String> leaving =
        stage.members().stream()
            .filter(Candidate::upgrades)
            .map(Candidate::name)
            .filter(this::isJoined)
            .toList();
    List<String> lines =
        fatesIn(stage).stream()
            .filter(fate -> leaving.contains(fate.member()))
            .map(fate -> fate.line(leaving.size() > 1))
            .toList();
    return Optional.of(
            entry(
                stage,
                "hand-over",
                "Hand the replicas of %s to the others".formatted(Prose.list(leaving)),
                lines))
        .filter(_ -> !leaving.isEmpty());
  }

  Optional<Entry> handBack(Stage stage, Candidate member) {
    return Optional.of(member.name())
        .filter(this::isJoined)
        .map(
            name ->
                entry(
                    stage,
                    name + "/hand-back",
                    "Check %s from the hub, and give its replicas back".formatted(name),
                    List.of()));
  }

  private static Entry entry(Stage stage, String id, String description, List<String> objects) {
    return new Entry(stage.id() + "/" + id, stage.title(), description, objects);
  }
}
