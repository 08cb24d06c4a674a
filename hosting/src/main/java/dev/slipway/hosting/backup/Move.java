package dev.slipway.hosting.backup;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.plan.Step;
import dev.slipway.core.text.Prose;
import dev.slipway.hosting.etcd.Snapshot;
import dev.slipway.hosting.host.Host;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/**
 * The end of the local hub, when its backup is restored on a host.
 *
 * @param seen what it held when the user was shown the plan, if it ran
 */
record Move(LocalRestore local, Host host, Optional<Snapshot> seen) {
  static Move of(LocalRestore local, Host host) {
    return new Move(local, host, local.isSameHub() ? local.current() : Optional.empty());
  }

  /** Whether the backup is the local hub's, and that has not moved to any other place. */
  boolean coversTheSource() {
    return local.isSameHub()
        && local.isSource()
        && local.hub().movedTo().filter(place -> !place.equals(host.id())).isEmpty();
  }

  /** Also after it has moved, since the run that moved it may have died before it had stopped. */
  Optional<Step> step() {
    return local.isSameHub()
        ? Optional.of(Step.of("retire", "hub", "Stop the local hub for good", _ -> retire()))
        : Optional.empty();
  }

  boolean isDone() {
    return seen.isEmpty() && local.hub().movedTo().equals(Optional.of(host.id()));
  }

  private void retire() throws IOException, InterruptedException {
    List<String> changed =
        seen.flatMap(earlier -> local.current().map(now -> Backup.changed(earlier, now)))
            .orElse(List.of());
    if (!changed.isEmpty()) {
      throw new Failure(
          Finding.error(
                  "changed-during-move",
                  "hub",
                  "%s changed on the local hub while this ran, and would be lost. So it still runs, and the new one acts on no member."
                      .formatted(Prose.count(changed.size(), "object")),
                  "Take a new backup, and restore that. If the changes never cease, run `slipway down` between the two.")
              .withEvidence(changed.stream().limit(Hazards.EXAMPLES).toList()));
    }
    local.hub().retire(host.id(), host.words());
  }
}
