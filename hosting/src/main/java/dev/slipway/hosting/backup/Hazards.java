package dev.slipway.hosting.backup;

import dev.slipway.core.finding.Finding;
import dev.slipway.core.text.Prose;
import dev.slipway.hosting.etcd.Snapshot;
import dev.slipway.hosting.install.Choices;
import dev.slipway.kube.client.ApiException;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.object.Condition;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.Resource;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/** What a user must hear before a restore, wherever it goes. */
record Hazards(Backup backup) {
  static final int EXAMPLES = 5;

  /** Every restore turns time back, unless the hub is there to show that nothing has happened. */
  List<Finding> staleness(Optional<Snapshot> current) {
    String fix =
        "Members get the backup's templates and placements again, so later failovers and drains are undone too. Copies that it does not know stay, untended. For a hub that still runs, take a new backup first.";
    if (current.isEmpty()) {
      return List.of(
          Finding.warning(
              "backup-stale",
              "backup",
              "All that changed on the hub after "
                  + Condition.timestamp(backup.taken())
                  + " will be undone.",
              fix));
    }
    List<String> changed = Backup.changed(backup.data(), current.get());
    return changed.isEmpty()
        ? List.of()
        : List.of(
            Finding.warning(
                    "backup-stale",
                    "backup",
                    "Since this backup, %s changed on the hub. That will be undone."
                        .formatted(Prose.count(changed.size(), "object")),
                    fix)
                .withEvidence(changed.stream().limit(EXAMPLES).toList()));
  }

  /** For a restore to another place than the backup's, whose hub nothing here can stop. */
  Finding rival(Collection<String> ownAddresses) {
    Backup.Source source = backup.source();
    String fix =
        "Stop it first, with `slipway fleet deinit` on its host or `slipway down` on its machine, and never start it again.";
    Optional<String> answering =
        source.addresses().stream()
            .filter(url -> !ownAddresses.contains(url) && answers(url))
            .findFirst();
    if (answering.isPresent()) {
      return Finding.error(
          "hub-still-running",
          answering.get(),
          "The hub of this backup still runs, in "
              + source.words()
              + ". Two hubs would fight over its members.",
          fix);
    }
    return Finding.warning(
        "hub-may-run-elsewhere",
        "backup",
        "This backup is of "
            + source.words()
            + ". If that hub still runs, the two will fight over the members.",
        fix);
  }

  /** The moves that were under way go on, whatever has happened since. */
  List<Finding> departures() {
    List<String> leaving = backup.departures();
    return leaving.isEmpty()
        ? List.of()
        : List.of(
            Finding.warning(
                "backup-mid-move",
                "backup",
                "This backup was taken while workloads were leaving members. The restored hub will delete what is there: "
                    + Prose.list(leaving)
                    + ".",
                "If one has since gone back to that member, restore a backup from another moment."));
  }

  /** For a restore to another place: an agent dials the address that it was registered with. */
  List<Finding> pullMembers() {
    List<String> pulling = backup.pullMembers();
    return pulling.isEmpty()
        ? List.of()
        : List.of(
            Finding.warning(
                "pull-members-left",
                Prose.list(pulling),
                "These members call the hub at its old address. Until they reach the new one they are not Ready, and where failover is on, their workloads also start elsewhere.",
                "Point that address at the new hub, and name it with --address. Or run `slipway fleet register` again for each."));
  }

  List<Finding> version(String kubernetes) {
    String written = backup.source().kubernetes();
    return Choices.minorOf(kubernetes) >= Choices.minorOf(written)
        ? List.of()
        : List.of(
            Finding.error(
                "hub-version-unfit",
                "backup",
                "Kubernetes %s wrote this backup, and %s may not read it."
                    .formatted(written, kubernetes),
                "Restore it on Kubernetes, with --kubernetes-version " + written + "."));
  }

  private boolean answers(String url) {
    try (KubeClient hub = new KubeClient(backup.keys().administrator(url, Duration.ofHours(1)))) {
      return hub.get(Resource.NAMESPACES, Key.of("kube-system")).isPresent();
    } catch (ApiException _) {
      return false;
    }
  }
}
