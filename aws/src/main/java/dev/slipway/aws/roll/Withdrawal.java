package dev.slipway.aws.roll;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.json.Json;
import dev.slipway.core.plan.StepContext;
import dev.slipway.kube.client.ApiException;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.drain.Cordon;
import dev.slipway.kube.drain.Drain;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * Takes nodes out of service: out of Services' balancers, cordoned, and drained. If a drain fails,
 * all go back.
 *
 * @param deadline for each node
 * @param accepted the codes of overruled errors
 */
public record Withdrawal(KubeClient api, Duration deadline, Set<String> accepted) {
  private static final String EXCLUDED = "node.kubernetes.io/exclude-from-external-load-balancers";

  /** The label's value where a withdrawal has set it. */
  private static final String OURS = "slipway";

  public void run(List<KubeObject> nodes, StepContext step) throws InterruptedException {
    try {
      for (KubeObject node : nodes) {
        Cordon.set(api, node);
        if (!node.metadata().path("labels").has(EXCLUDED)) {
          label(node, OURS);
        }
      }
      for (KubeObject node : nodes) {
        step.await(Drain.of(api, node.name(), deadline, accepted));
      }
    } catch (Failure failure) {
      nodes.forEach(this::putBack);
      throw failure;
    }
  }

  private void putBack(KubeObject node) {
    try {
      api.get(Resource.NODES, node.key())
          .ifPresent(
              now -> {
                Cordon.lift(api, now);
                if (Json.text(now.metadata().path("labels").path(EXCLUDED)).equals(OURS)) {
                  label(now, null);
                }
              });
    } catch (ApiException e) {
      LoggerFactory.getLogger(Withdrawal.class).info("Left to the next run: {}", e.getMessage());
    }
  }

  private void label(KubeObject node, @Nullable String value) {
    ObjectNode patch = Json.object();
    patch.withObject("/metadata/labels").put(EXCLUDED, value);
    api.merge(Resource.NODES, node.key(), patch);
  }
}
