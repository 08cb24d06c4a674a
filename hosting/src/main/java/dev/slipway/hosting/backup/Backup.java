package dev.slipway.hosting.backup;

import dev.slipway.core.json.Json;
import dev.slipway.fleet.admit.ClusterInfo;
import dev.slipway.fleet.api.FleetResources;
import dev.slipway.fleet.process.Leadership;
import dev.slipway.hosting.etcd.Snapshot;
import dev.slipway.hosting.keys.HubKeys;
import dev.slipway.hosting.reach.Address;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** All that a hub is: its CAs, and its objects at one moment, UIDs included. */
public record Backup(Instant taken, Source source, HubKeys keys, Snapshot data) {
  private static final String MEMBERS =
      FleetResources.MEMBERS.kind().group() + "/" + FleetResources.MEMBERS.plural() + "/";

  /** These describe the processes and the place of the hub that was copied, and are made anew. */
  private static final Pattern OF_THE_PLACE =
      Pattern.compile(
          "leases/(kube-system/.*|" + Leadership.LEASE + ")|configmaps/" + ClusterInfo.KEY);

  /** Controllers write these all the time, and can write them again. */
  private static final Pattern DERIVED =
      Pattern.compile("(leases|work\\.karmada\\.io|apiregistration\\.k8s\\.io)/.*");

  /**
   * The hub that was copied.
   *
   * @param id the same for the same place, by whatever address
   * @param address at which others reach it, or ""
   * @param kubernetes the version that wrote its objects
   */
  public record Source(String id, String words, String address, String kubernetes) {}

  /** What a restore writes. */
  List<Snapshot.Entry> lasting() {
    return data.without(OF_THE_PLACE.asMatchPredicate()).entries();
  }

  /** The members that only the hub's own machine can reach. */
  List<String> membersOnLoopback() {
    return data.entries().stream()
        .filter(entry -> entry.key().startsWith(MEMBERS))
        .filter(
            entry ->
                Address.isLoopback(
                    Json.text(Json.parse(entry.value().toByteArray()).at("/spec/apiEndpoint"))))
        .map(entry -> entry.key().substring(MEMBERS.length()))
        .toList();
  }

  /** The keys of what was made, changed or deleted between this backup and a later snapshot. */
  List<String> changedIn(Snapshot later) {
    Set<Snapshot.Entry> before = new HashSet<>(data.entries());
    Set<Snapshot.Entry> after = new HashSet<>(later.entries());
    return Stream.concat(before.stream(), after.stream())
        .filter(entry -> !before.contains(entry) || !after.contains(entry))
        .map(Snapshot.Entry::key)
        .filter(
            key ->
                !key.startsWith(MEMBERS)
                    && !DERIVED.matcher(key).matches()
                    && !OF_THE_PLACE.matcher(key).matches())
        .distinct()
        .sorted()
        .toList();
  }
}
