package dev.slipway.cli.hosts;

import dev.slipway.aws.spec.AwsCluster;
import dev.slipway.cluster.spec.ClusterSpec;
import dev.slipway.cluster.spec.Kubernetes;
import dev.slipway.cluster.spec.Version;
import dev.slipway.components.catalogue.Catalogue;
import dev.slipway.components.catalogue.Minors;
import dev.slipway.components.catalogue.Resolution;
import dev.slipway.components.engine.Engine;
import dev.slipway.components.platform.Demand;
import dev.slipway.components.platform.Platform;
import dev.slipway.core.finding.Finding;
import dev.slipway.fleetfile.folder.Folder;
import dev.slipway.hosts.addons.Addon;
import dev.slipway.hosts.kubekey.Inventory;
import dev.slipway.hosts.kubekey.KubeKeyFiles;
import dev.slipway.hosts.kubekey.KubeSphere;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * What the files describe.
 *
 * @param alone the ClusterConfigurations that go with none of the clusters
 * @param onMembers those that a Fleet gives to members which are no KubeKey clusters
 */
record Described(
    List<Described.Cluster> clusters,
    List<Platform> alone,
    List<AwsCluster> onAws,
    Optional<Folder> folder,
    Map<String, Platform> onMembers) {
  static final Described NOTHING =
      new Described(List.of(), List.of(), List.of(), Optional.empty(), Map.of());

  /** A cluster on hosts, with the stacks that it gets once it is built, in that order. */
  record Cluster(Inventory inventory, List<Demand> stacks) {}

  /** Reads the ClusterConfigurations, and judges them as far as that needs no chart. */
  static Described of(
      Read all,
      Supplier<Catalogue> entries,
      Function<List<Addon>, Optional<Demand>> addons,
      Consumer<Finding> findings) {
    KubeKeyFiles.Result read = all.onHosts();
    Map<String, KubeSphere> given = all.folder().map(Folder::components).orElse(Map.of());
    boolean needed = !read.kubeSpheres().isEmpty() || !read.alone().isEmpty() || !given.isEmpty();
    Catalogue catalogue = needed ? entries.get() : Catalogue.empty();
    List<Cluster> clusters = new ArrayList<>();
    for (Inventory inventory : read.clusters()) {
      List<Demand> stacks = new ArrayList<>();
      // First, as in KubeKey: an add-on may bring the storage that the platform needs.
      addons.apply(inventory.addons()).ifPresent(stacks::add);
      KubeSphere asked = read.kubeSpheres().get(inventory.spec().name());
      if (asked != null) {
        // Storage alone comes before the add-ons, which may need it.
        stacks.add(
            asked.onlyStorage() ? 0 : stacks.size(),
            within(inventory.spec(), asked, catalogue, findings));
      }
      clusters.add(new Cluster(inventory, List.copyOf(stacks)));
    }
    Map<String, Platform> onMembers = new HashMap<>();
    given.forEach((member, asked) -> onMembers.put(member, alone(asked, catalogue, findings)));
    return new Described(
        clusters,
        read.alone().stream().map(asked -> alone(asked, catalogue, findings)).toList(),
        all.onAws(),
        all.folder(),
        onMembers);
  }

  boolean isEmpty() {
    return clusters.isEmpty() && alone.isEmpty() && onAws.isEmpty() && folder.isEmpty();
  }

  private static Platform alone(KubeSphere asked, Catalogue catalogue, Consumer<Finding> findings) {
    Platform platform = Platform.read(catalogue, asked.document());
    platform.findings().forEach(findings);
    Resolution preview = platform.preview();
    preview.findings().stream().map(platform::place).forEach(findings);
    findings.accept(asked.standInAnywhere(preview.components()));
    return platform;
  }

  private static Platform within(
      ClusterSpec spec, KubeSphere asked, Catalogue catalogue, Consumer<Finding> findings) {
    Platform platform = Platform.read(catalogue, asked.document()).builtBySlipway();
    Version kubernetes = spec.kubernetes().version();
    Resolution resolution = platform.resolve(Engine.offlineTarget(kubernetes));
    platform.findings().forEach(findings);
    // Only the cluster can tell which classes it has.
    resolution.findings().stream()
        .filter(finding -> !finding.code().equals(Resolution.NO_CLASS))
        // A release that cannot be built at all has its own error.
        .filter(_ -> kubernetes.atLeast(1, Minors.COVERED.first()))
        .map(finding -> finding.position() == null ? finding.at(asked.position()) : finding)
        .forEach(findings);
    if (asked.onlyStorage()) {
      return platform.ownedBy("local-storage");
    }
    findings.accept(asked.standIn(resolution.components(), kubernetes));
    if (platform.settings().at("auditing.enabled").asBoolean(false)
        && !writesAuditLog(spec.kubernetes())) {
      findings.accept(
          Finding.warning(
                  "audit-log-off",
                  "auditing.enabled",
                  "The API servers of this cluster write no audit log, so auditing has nothing to store.",
                  "Set kubernetes.audit.enabled to true in the Cluster.")
              .at(
                  Objects.requireNonNullElse(
                      platform.settings().position("auditing.enabled"), asked.position())));
    }
    return platform;
  }

  private static boolean writesAuditLog(Kubernetes kubernetes) {
    return kubernetes.audit()
        || kubernetes.arguments().apiServer().stream()
            .anyMatch(flag -> flag.name().equals("audit-log-path"));
  }
}
