package dev.slipway.hosting.etcd;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.kube.control.Poll;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Makes room in a running etcd for a member that has lost its data. Under its old id it would have
 * forgotten its votes and what it had acknowledged, so it is removed and added as a new one.
 *
 * @param peerUrl where the other members call it
 * @param members all members; any that answers will do
 */
public record Rejoin(Path folder, String peerUrl, List<Etcd> members) {
  /**
   * Does nothing to a member that has its data, and may be cut off and run again.
   *
   * @return whether the member will join anew
   * @throws Failure if the others have no quorum
   */
  public boolean prepare(Duration patience) throws IOException {
    if (DataFolder.hasLog(folder)) {
      return false;
    }
    DataFolder.setAside(folder);
    Set<String> obstacles = new LinkedHashSet<>();
    if (Poll.holds(
        patience, () -> members.stream().anyMatch(member -> makesRoom(member, obstacles)))) {
      return true;
    }
    throw new Failure(
        Finding.error(
                "etcd-quorum-lost",
                peerUrl,
                "This member of etcd has lost its data, and the others cannot take it back: that needs both of them.",
                "Bring the other members back. If their data is lost too, run `slipway fleet restore FILE`.")
            .withEvidence(List.copyOf(obstacles)));
  }

  private boolean makesRoom(Etcd etcd, Set<String> obstacles) {
    try {
      Optional<Etcd.Member> own =
          etcd.members().stream().filter(member -> member.peerUrl().equals(peerUrl)).findFirst();
      if (own.isEmpty() || own.get().hasStarted()) {
        own.ifPresent(etcd::remove);
        etcd.add(peerUrl);
      }
      return true;
    } catch (Failure e) {
      obstacles.add(e.findings().getFirst().message());
      return false;
    }
  }
}
