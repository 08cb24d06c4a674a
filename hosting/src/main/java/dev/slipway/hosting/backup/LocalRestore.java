package dev.slipway.hosting.backup;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.text.Prose;
import dev.slipway.hosting.etcd.DataFolder;
import dev.slipway.hosting.etcd.Etcd;
import dev.slipway.hosting.etcd.Snapshot;
import dev.slipway.hosting.host.Change;
import dev.slipway.local.ControlPlane;
import dev.slipway.local.supply.BinarySupply;
import dev.slipway.localfleet.LocalHub;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Makes a backup's hub the local one. The hub that was there runs until the new one is whole. */
public record LocalRestore(Backup backup, LocalHub hub) {
  /** Changes nothing. An error among them forbids the restore. */
  public List<Finding> findings() {
    Hazards hazards = new Hazards(backup);
    List<Finding> findings = new ArrayList<>(hazards.version(BinarySupply.KUBERNETES));
    if (hub.plane().isPresent() && !isSameHub()) {
      findings.add(
          Finding.error(
              "another-hub",
              "hub",
              "The local hub has other CAs than the backup's, so it is another hub.",
              "Give it up with `slipway down --purge`, or set SLIPWAY_HOME to another folder."));
      return findings;
    }
    findings.addAll(hazards.staleness(current()));
    findings.addAll(hazards.departures());
    if (!isSource()) {
      findings.add(hazards.rival(List.of()));
      findings.addAll(hazards.pullMembers());
    } else if (hub.movedTo().isPresent()) {
      findings.add(
          Finding.warning(
              "hub-may-run-elsewhere",
              "hub",
              "The local hub has moved to Kubernetes. If it still runs there, the two will fight over the members.",
              "Run `slipway fleet deinit` on its host first."));
    }
    return findings;
  }

  public List<Change> changes() {
    String kept = hub.plane().isPresent() ? ", and keep what it holds now beside them" : "";
    return List.of(
        new Change(
            "restore",
            "Give the local hub the backup's CAs and "
                + Prose.count(backup.lasting().size(), "object")
                + kept,
            List.of()));
  }

  /** Leaves the hub stopped. */
  public void run(Consumer<String> notes) throws IOException, InterruptedException {
    hub.replace(
        new LocalHub.Content() {
          @Override
          public void prepare(ControlPlane draft) throws IOException {
            draft.pki().adopt(backup.keys().files());
            DataFolder.startAt(
                draft.folder().resolve("etcd"),
                DataFolder.revisionAfter(backup.data().revision(), Instant.now()));
          }

          @Override
          public void fill(ControlPlane draft) {
            try (Etcd etcd = Backups.etcdOf(draft)) {
              etcd.replace(backup.lasting());
            }
          }
        },
        notes);
  }

  /**
   * Whether there is a local hub, and the backup is of it. One with a damaged CA is past telling.
   */
  boolean isSameHub() {
    try {
      return hub.plane()
          .filter(plane -> plane.authorityPem().equals(backup.keys().authorityPem()))
          .isPresent();
    } catch (Failure _) {
      return isSource();
    }
  }

  /** Whether the backup was taken here. */
  boolean isSource() {
    return hub.plane()
        .filter(plane -> Backups.idOf(plane).equals(backup.source().id()))
        .isPresent();
  }

  /** What the local hub holds, if its etcd runs. */
  Optional<Snapshot> current() {
    try {
      return hub.plane().map(Backups::read);
    } catch (Failure _) {
      return Optional.empty();
    }
  }
}
