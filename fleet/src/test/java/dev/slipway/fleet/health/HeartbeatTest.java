package dev.slipway.fleet.health;

import static dev.slipway.fleet.join.JoinFixture.soon;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.fleet.api.cluster.Cluster;
import dev.slipway.fleet.join.JoinFixture;
import dev.slipway.fleet.member.Agents;
import dev.slipway.fleet.member.Members;
import dev.slipway.kube.control.Lease;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.KubeObject;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

class HeartbeatTest {
  @Test
  void beatsWithoutAReportDoNotKeepAClusterReady() {
    try (JoinFixture fleet = new JoinFixture()) {
      Key mailbox = Agents.mailbox(fleet.newName());
      Cluster cluster = Cluster.of(new KubeObject(Members.newcomer(Key.of(mailbox.name()))));
      Duration brief = Duration.ofMillis(10);
      Heartbeat heartbeat =
          new Heartbeat(fleet.hub, new Pace(brief, brief, Duration.ofMinutes(1), brief));
      Optional<Verdict> verdict =
          soon()
              .until(
                  () -> {
                    ObjectNode lease = Lease.LEASES.blank(mailbox);
                    lease.putObject("spec").put("holderIdentity", UUID.randomUUID().toString());
                    fleet.hub.apply(Lease.LEASES, lease);
                    return heartbeat.look(cluster);
                  },
                  Optional::isPresent);
      fleet.hub.delete(Lease.LEASES, mailbox);

      assertThat(verdict.orElseThrow())
          .isInstanceOfSatisfying(
              Verdict.Unwell.class,
              unwell -> assertThat(unwell.ready().message()).contains("calls the hub, but"));
    }
  }
}
