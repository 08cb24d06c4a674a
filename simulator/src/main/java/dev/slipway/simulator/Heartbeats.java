package dev.slipway.simulator;

import dev.slipway.kube.client.ApiException;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.control.Outcome;
import dev.slipway.kube.control.WorkQueue;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.Resource;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.List;
import java.util.Locale;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.node.ObjectNode;

/** Renews each node's Lease, which is all that Kubernetes needs to believe in a node. */
final class Heartbeats implements AutoCloseable {
  static final Resource LEASES = Resource.namespaced("coordination.k8s.io/v1", "Lease", "leases");

  private static final Logger LOG = LoggerFactory.getLogger(Heartbeats.class);

  /** Kubernetes gives up on a node after 40 seconds at the soonest, so one beat may be missed. */
  private static final Duration INTERVAL = Duration.ofSeconds(15);

  private static final Duration RETRY = Duration.ofSeconds(1);
  private static final DateTimeFormatter MICROSECONDS =
      new DateTimeFormatterBuilder().appendInstant(6).toFormatter(Locale.ROOT);

  private final KubeClient member;
  private final WorkQueue<String> queue = new WorkQueue<>("heartbeats");

  Heartbeats(KubeClient member, List<String> nodes) {
    this.member = member;
    nodes.forEach(queue::add);
    queue.start(1, this::beat);
  }

  @Override
  public void close() {
    queue.close();
  }

  private Outcome beat(String node) {
    ObjectNode lease = LEASES.blank(new Key("kube-node-lease", node));
    lease
        .putObject("spec")
        .put("holderIdentity", node)
        .put("leaseDurationSeconds", 40)
        .put("renewTime", MICROSECONDS.format(Instant.now()));
    try {
      member.apply(LEASES, lease);
      return Outcome.again(INTERVAL);
    } catch (ApiException e) {
      // The queue's growing pauses could outlast Kubernetes' patience once the server is back.
      LOG.debug("{}: {}", node, e.getMessage());
      return Outcome.again(RETRY);
    }
  }
}
