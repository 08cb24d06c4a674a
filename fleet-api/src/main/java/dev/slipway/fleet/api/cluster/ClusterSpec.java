package dev.slipway.fleet.api.cluster;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.slipway.fleet.api.common.Taint;
import dev.slipway.fleet.api.schema.AtLeast;
import dev.slipway.fleet.api.schema.Check;
import dev.slipway.fleet.api.schema.Doc;
import dev.slipway.fleet.api.schema.Holds;
import dev.slipway.fleet.api.schema.MaxSize;
import dev.slipway.fleet.api.schema.Required;
import dev.slipway.fleet.api.schema.Syntax;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How the hub reaches a member, and what placement may know about it. */
@Check(
    rule = "self.syncMode != 'Push' || self.?apiEndpoint.orValue('') != ''",
    message = "in Push mode the hub calls the cluster: set apiEndpoint")
@Check(
    rule =
        """
        self.?apiEndpoint.orValue('') == '' || (isURL(self.apiEndpoint)
            && url(self.apiEndpoint).getScheme() in ['https', 'http']
            && size(url(self.apiEndpoint).getHostname()) > 0)
        """,
    message = "apiEndpoint is not a URL: write it like https://host:6443")
@Check(
    rule =
        """
        self.?proxyURL.orValue('') == '' || (isURL(self.proxyURL)
            && url(self.proxyURL).getScheme() in ['http', 'https', 'socks5'])
        """,
    message = "proxyURL is not a proxy's URL: begin it with http://, https:// or socks5://")
@Check(
    rule = "self.?zone.orValue('') == '' || !has(self.zones) || size(self.zones) == 0",
    message = "zone and zones exclude each other: list all in zones")
public record ClusterSpec(
    @Doc("The UID of the cluster's kube-system namespace.") String id,
    @Doc("Push: the hub calls the cluster. Pull: an agent there calls the hub.") @Required
        SyncMode syncMode,
    @Doc("The URL of its API server.") @MaxSize(2048) String apiEndpoint,
    @Doc("The Secret on the hub with its token and caBundle.") @Nullable SecretReference secretRef,
    @Doc("The Secret on the hub with a token that may impersonate users there.")
        @Nullable SecretReference impersonatorSecretRef,
    @Doc("Accepts any certificate from its API server.") boolean insecureSkipTLSVerification,
    @Doc("A proxy through which to reach it.") @MaxSize(2048) String proxyURL,
    @Doc("Headers for that proxy.") Map<String, String> proxyHeader,
    @Doc("Who runs it, for placement.") @Holds(Syntax.LABEL_VALUE) String provider,
    @Doc("Its region, for placement.") @Holds(Syntax.LABEL_VALUE) String region,
    @Doc("Older form of zones, into which it is moved.") @Holds(Syntax.LABEL_VALUE) String zone,
    @Doc("Its zones, for placement.") @Holds(Syntax.LABEL_VALUE) List<String> zones,
    @Doc("Keep away workloads that do not tolerate them.")
        @MaxSize(128)
        @Check(
            rule = "self.all(a, self.exists_one(b, a.key == b.key && a.effect == b.effect))",
            message = "two taints have the same key and effect: keep one")
        List<Taint> taints,
    @Doc("Grades of nodes, by their free resources.")
        @MaxSize(64)
        @Check(
            rule = "self.all(a, self.exists_one(b, a.grade == b.grade))",
            message = "two models have the same grade: give each its own")
        List<ResourceModel> resourceModels) {

  public enum SyncMode {
    @JsonProperty("Push")
    PUSH,
    @JsonProperty("Pull")
    PULL
  }

  public record SecretReference(
      @Doc("The Secret's namespace.") @Required String namespace,
      @Doc("The Secret's name.") @Required String name) {}

  /** A grade of nodes, by the ranges in which their free resources lie. */
  public record ResourceModel(
      @Doc("The grade's number.") @Required @AtLeast(0) int grade,
      @Doc("The range of each resource.") @Required List<Range> ranges) {}

  public record Range(
      @Doc("The resource.") @Required String name,
      @Doc("The least amount, included.") @Required @Holds(Syntax.QUANTITY) String min,
      @Doc("The greatest amount, excluded.") @Required @Holds(Syntax.QUANTITY) String max) {}

  /** The zones, whether given in {@code zones} or in the older {@code zone}. */
  public List<String> allZones() {
    return zones.isEmpty() && !zone.isEmpty() ? List.of(zone) : zones;
  }
}
