package dev.slipway.fleet.taint;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.json.Json;
import dev.slipway.core.text.Prose;
import dev.slipway.fleet.api.FleetResources;
import dev.slipway.fleet.api.Marks;
import dev.slipway.fleet.api.cluster.Cluster;
import dev.slipway.fleet.api.common.Taint;
import dev.slipway.fleet.failover.Maintenance;
import dev.slipway.fleet.join.Side;
import dev.slipway.kube.client.ApiException;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.client.Query;
import dev.slipway.kube.object.KubeObject;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/**
 * An operator's changes to the taints of a cluster. Each is safe to repeat, and throws {@link
 * Failure}.
 */
public record Taints(KubeClient hub, String cluster) {
  private static final Taint CORDON = new Taint(Marks.CORDON_TAINT, "", Taint.NO_SCHEDULE, "");
  private static final Taint DRAINED = new Taint(Marks.DRAINED_TAINT, "", Taint.NO_EXECUTE, "");
  private static final Pattern SPELLING =
      Pattern.compile("([^=:\\s]+?)(?:=([^=:\\s]*))?(?::(NoSchedule|NoExecute))?(-)?");
  private static final int TRIES = 20;

  /**
   * One taint to set or to remove.
   *
   * @param taint with no effect, all of its key are removed
   */
  public record Change(Taint taint, boolean remove) {
    /** Reads {@code KEY[=VALUE]:EFFECT}, or {@code KEY[:EFFECT]-}. */
    public static Optional<Change> parse(String text) {
      Matcher parts = SPELLING.matcher(text);
      if (!parts.matches() || (parts.group(3) == null && parts.group(4) == null)) {
        return Optional.empty();
      }
      Taint taint =
          new Taint(
              parts.group(1),
              Objects.requireNonNullElse(parts.group(2), ""),
              Objects.requireNonNullElse(parts.group(3), ""),
              "");
      return Optional.of(new Change(taint, parts.group(4) != null));
    }

    private boolean concerns(Taint other) {
      return taint.effect().isEmpty() ? taint.key().equals(other.key()) : taint.takesPlaceOf(other);
    }
  }

  /** The taints afterwards, and whether they differ from those before. */
  public record Result(List<Taint> taints, boolean changed) {}

  public Result cordon() {
    return change(List.of(new Change(CORDON, false)), true);
  }

  /** Cordons too, so that what tolerates the drain still gets no company. */
  public Result drain() {
    return change(List.of(new Change(CORDON, false), new Change(DRAINED, false)), true);
  }

  /** Also ends a drain, and maintenance. */
  public Result uncordon() {
    return change(
        Stream.of(CORDON, DRAINED, Maintenance.UNDER_WAY.taint())
            .map(taint -> new Change(taint, true))
            .toList(),
        true);
  }

  /** Makes all the changes in one write, or none. */
  public Result change(List<Change> changes, boolean overwrite) {
    for (int tries = 1; ; tries++) {
      Cluster current = read();
      List<Taint> taints = new ArrayList<>(current.spec().taints());
      changes.forEach(change -> apply(change, taints, overwrite));
      boolean changed = !taints.equals(current.spec().taints());
      try {
        if (changed) {
          store(hub, current, taints);
        }
        return new Result(taints, changed);
      } catch (ApiException e) {
        if (e.status() == 422) {
          throw new Failure(
              Finding.error(
                  "taint-invalid",
                  cluster,
                  "The hub refuses these taints: " + e.getMessage(),
                  "Spell keys and values as those of labels."),
              e);
        }
        if (!e.conflict() || tries == TRIES) {
          throw new Failure(Side.HUB.explain(hub, e), e);
        }
      }
    }
  }

  /** The cluster as it is stored now. */
  public Cluster read() {
    List<KubeObject> all;
    try {
      all = hub.list(FleetResources.MEMBERS, Query.ALL);
    } catch (ApiException e) {
      throw new Failure(Side.HUB.explain(hub, e), e);
    }
    return all.stream()
        .filter(member -> member.name().equals(cluster))
        .findFirst()
        .map(Cluster::of)
        .orElseThrow(
            () ->
                new Failure(
                    Finding.error(
                        "cluster-not-found",
                        cluster,
                        "The fleet has no cluster called " + Prose.quote(cluster) + ".",
                        all.isEmpty()
                            ? "Join one with `slipway fleet join`."
                            : "Its members are "
                                + Prose.list(all.stream().map(KubeObject::name).toList())
                                + ".")));
  }

  /** Conflicts if the Cluster has changed. */
  static KubeObject store(KubeClient hub, Cluster cluster, List<Taint> taints) {
    ObjectNode patch = Json.object();
    patch.putObject("metadata").put("resourceVersion", cluster.object().resourceVersion());
    patch.putObject("spec").set("taints", taints.isEmpty() ? patch.nullNode() : Json.tree(taints));
    return hub.merge(FleetResources.MEMBERS, cluster.object().key(), patch);
  }

  /** The hub sets and removes these itself, and would undo anyone else's change. */
  public static boolean followsReadiness(Taint taint) {
    return List.of(Marks.NOT_READY_TAINT, Marks.UNREACHABLE_TAINT).contains(taint.key())
        && taint.effect().equals(Taint.NO_SCHEDULE);
  }

  private void apply(Change change, List<Taint> taints, boolean overwrite) {
    if (followsReadiness(change.taint())) {
      throw new Failure(
          Finding.error(
              "taint-reserved",
              cluster,
              "The taint " + change.taint().spelled() + " follows the cluster's Ready condition.",
              "To keep new workloads away, use `slipway fleet cordon`."));
    }
    Optional<Taint> old = taints.stream().filter(change::concerns).findFirst();
    if (change.remove()) {
      taints.removeIf(taint -> change.concerns(taint) && !followsReadiness(taint));
    } else if (old.isEmpty()) {
      taints.add(change.taint().addedAt(Instant.now()));
    } else if (!old.get().value().equals(change.taint().value())) {
      if (!overwrite) {
        throw new Failure(
            Finding.error(
                "taint-exists",
                cluster,
                "The cluster has the taint " + old.get().spelled() + " already.",
                "Add --overwrite to replace its value."));
      }
      taints.set(taints.indexOf(old.get()), change.taint().addedAt(Instant.now()));
    }
  }
}
