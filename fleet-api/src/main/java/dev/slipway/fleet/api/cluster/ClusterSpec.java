package dev.slipway.fleet.api.cluster;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.slipway.fleet.api.common.Taint;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How the hub reaches a member, and what placement may know about it. */
public record ClusterSpec(
    String id,
    SyncMode syncMode,
    String apiEndpoint,
    @Nullable SecretReference secretRef,
    @Nullable SecretReference impersonatorSecretRef,
    boolean insecureSkipTLSVerification,
    String proxyURL,
    Map<String, String> proxyHeader,
    String provider,
    String region,
    String zone,
    List<String> zones,
    List<Taint> taints,
    List<ResourceModel> resourceModels) {

  public enum SyncMode {
    @JsonProperty("Push")
    PUSH,
    @JsonProperty("Pull")
    PULL
  }

  public record SecretReference(String namespace, String name) {}

  /** A grade of nodes, by the ranges in which their free resources lie. */
  public record ResourceModel(int grade, List<Range> ranges) {}

  public record Range(String name, String min, String max) {}

  /** The zones, whether given in {@code zones} or in the older {@code zone}. */
  public List<String> allZones() {
    return zones.isEmpty() && !zone.isEmpty() ? List.of(zone) : zones;
  }
}
