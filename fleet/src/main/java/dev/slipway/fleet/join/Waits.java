package dev.slipway.fleet.join;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.plan.Wait;
import dev.slipway.doctor.way.Way;
import dev.slipway.fleet.api.FleetResources;
import dev.slipway.fleet.api.Marks;
import dev.slipway.fleet.api.cluster.Cluster;
import dev.slipway.fleet.doctor.HubDoctor;
import dev.slipway.fleet.member.Members;
import dev.slipway.kube.client.ApiException;
import dev.slipway.kube.client.Call;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.client.Paths;
import dev.slipway.kube.object.Condition;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.KubeObject;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Waits for the hub's controllers to act on a join or an unjoin. They end if those do not run. */
public final class Waits {
  private static final Duration DEADLINE = Duration.ofMinutes(5);
  private static final Duration SILENCE = Duration.ofSeconds(10);

  /** For so long, a Cluster may still show what was wrong before the join mended it. */
  private static final Duration AFTERMATH = Duration.ofSeconds(15);

  private Waits() {}

  /** Make it when the join has returned. */
  public static Wait untilReady(KubeClient hub, String name) {
    return untilReady(hub, name, AFTERMATH);
  }

  static Wait untilReady(KubeClient hub, String name, Duration aftermath) {
    long joined = System.nanoTime();
    return new Wait(
        "the hub to find " + name + " Ready",
        DEADLINE,
        () -> {
          requireControllers(hub);
          Cluster cluster = Cluster.of(stored(hub, name));
          Optional<Condition> ready =
              Condition.find(cluster.status().conditions(), "Ready")
                  .filter(it -> !it.reason().equals(Members.UNSEEN));
          if (ready.isEmpty()) {
            return Wait.Sighting.notYet("it has no status yet");
          }
          if (ready.get().holds()) {
            return isProved(hub, cluster)
                ? Wait.Sighting.READY
                : Wait.Sighting.notYet("the hub has not tried the new address and credential yet");
          }
          if (System.nanoTime() - joined < aftermath.toNanos()) {
            return Wait.Sighting.notYet(ready.get().message());
          }
          throw new Failure(notReady(hub, name, ready.get()));
        });
  }

  /**
   * Ready may still be about what the join has replaced. An older hub does not say what it is
   * about.
   */
  private static boolean isProved(KubeClient hub, Cluster cluster) {
    String proved = cluster.status().provedAccess();
    return proved.isEmpty()
        || HubSecret.endpoint(hub, cluster)
            .map(Members::digestOf)
            .filter(proved::equals)
            .isPresent();
  }

  private static Finding notReady(KubeClient hub, String name, Condition ready) {
    return Finding.error(
        "member-not-ready",
        name,
        "The cluster is joined, but not Ready. " + ready.message(),
        HubDoctor.whyNotReady(hub, name, Way.REAL)
                .map(cause -> cause.finding().fix() + " The")
                .orElse("Mend that; the")
            + " hub keeps trying, and needs no second join.");
  }

  public static Wait untilGone(KubeClient hub, Unjoin.Departure departure) {
    return new Wait(
        "the hub to let go of the cluster",
        DEADLINE,
        () -> {
          Optional<KubeObject> remains = departure.remains();
          if (remains.isEmpty()) {
            return Wait.Sighting.READY;
          }
          requireControllers(hub);
          List<String> finalizers = remains.get().finalizers();
          return Wait.Sighting.notYet(
              finalizers.contains(Marks.CLUSTER_FINALIZER)
                  ? "its workloads are being released"
                  : "it has the finalizers " + String.join(", ", finalizers));
        });
  }

  /**
   * Throws a {@link Failure} unless the controllers run. They share a process with the API of
   * Clusters, so that answers exactly when they do.
   */
  public static void requireControllers(KubeClient hub) {
    try {
      hub.call(Call.get(Paths.groupVersion(FleetResources.CLUSTERS.kind())).within(SILENCE));
    } catch (ApiException silent) {
      try {
        Side.idOf(hub);
        Side.requireHub(hub);
      } catch (ApiException e) {
        throw new Failure(Side.HUB.explain(hub, e), e);
      }
      throw new Failure(
          Finding.error(
              "hub-controllers-down",
              hub.endpoint().url(),
              "The hub's API server answers, but its controllers are not running.",
              "Start them with `slipway up`, or see with `slipway doctor` what ails them. Then run the same command again."),
          silent);
    }
  }

  private static KubeObject stored(KubeClient hub, String name) {
    return hub.get(FleetResources.MEMBERS, Key.of(name))
        .orElseThrow(
            () ->
                new Failure(
                    Finding.error(
                        "cluster-being-deleted",
                        name,
                        "Someone deleted the Cluster while it was joining.",
                        "Run the same command again.")));
  }
}
