package dev.slipway.fleetfile.folder;

import dev.slipway.aws.kops.KopsKind;
import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.finding.Position;
import dev.slipway.core.json.Json;
import dev.slipway.core.text.Prose;
import dev.slipway.core.yaml.Document;
import dev.slipway.core.yaml.Sources;
import dev.slipway.core.yaml.Yaml;
import dev.slipway.fleetfile.spec.FleetReader;
import dev.slipway.fleetfile.spec.FleetSpec;
import dev.slipway.fleetfile.spec.MemberSpec;
import dev.slipway.fleetfile.spec.Source;
import dev.slipway.hosts.kubekey.Inventory;
import dev.slipway.hosts.kubekey.Kind;
import dev.slipway.hosts.kubekey.KubeKeyFiles;
import dev.slipway.hosts.kubekey.KubeSphere;
import dev.slipway.hosts.kubekey.Overrides;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/**
 * Sorts the documents beside a Fleet into clusters and objects for the hub. Bad input never throws.
 */
public final class FolderReader {
  private final FleetSpec fleet;
  private final Map<String, String> environment;
  private final boolean skipAddons;
  private final List<Finding> findings;
  private final List<Inventory> inventories = new ArrayList<>();
  private final Map<String, KubeSphere> kubeSpheres = new HashMap<>();
  private final List<Finding> kubeKeyFindings = new ArrayList<>();

  private FolderReader(
      FleetSpec fleet,
      Map<String, String> environment,
      boolean skipAddons,
      List<Finding> findings) {
    this.fleet = fleet;
    this.environment = environment;
    this.skipAddons = skipAddons;
    this.findings = findings;
  }

  /**
   * Empty if no document is a Fleet.
   *
   * @param named the files and folders that the documents were read from
   */
  public static Optional<Folder> read(
      List<Document> documents,
      List<Path> named,
      Map<String, String> environment,
      boolean skipAddons) {
    List<Document> fleets =
        documents.stream().filter(it -> FleetReader.isFleet(it.root())).toList();
    if (fleets.isEmpty()) {
      return Optional.empty();
    }
    List<Finding> findings = new ArrayList<>();
    FleetSpec fleet = FleetReader.read(fleets.getFirst(), environment, findings::add);
    fleets.stream()
        .skip(1)
        .forEach(
            second ->
                findings.add(
                    Finding.error(
                            "duplicate-fleet",
                            "Fleet",
                            "There is a Fleet at %s already, and all other files go with that one."
                                .formatted(fleet.position()),
                            "Give each Fleet a folder of its own.")
                        .at(second.position(""))));

    return Optional.of(
        new FolderReader(fleet, environment, skipAddons, findings)
            .read(documents, Coverage.of(fleet.position(), named)));
  }

  private Folder read(List<Document> given, Coverage coverage) {
    List<Document> documents =
        withNamedFiles(given).stream().filter(it -> !FleetReader.isFleet(it.root())).toList();
    ClusterFiles files = ClusterFiles.of(documents, findings::add);
    Map<Source, ClusterFile> chosen = new Choosing(fleet, files.clusters(), findings::add).choose();
    Map<Source, String> names = new LinkedHashMap<>();
    chosen.forEach(
        (source, cluster) -> {
          names.put(source, cluster.name());
          if (cluster.onAws().isEmpty()) {
            readOnHosts(cluster, fleet.memberAt(source).flatMap(this::componentsOf));
          }
        });
    Map<String, KubeSphere> components = new LinkedHashMap<>();
    for (MemberSpec member : fleet.members()) {
      if (Optional.ofNullable(chosen.get(member.source()))
          .filter(it -> it.onAws().isEmpty())
          .isEmpty()) {
        componentsOf(member)
            .ifPresent(
                document ->
                    components.put(
                        member.name(), readKubeKey(List.of(document), "").alone().getFirst()));
      }
    }
    reportLeftovers(files.leftovers());
    List<HubObject> objects =
        ObjectReader.read(files.others(), fleet.name(), coverage, findings::add);
    new PolicyChecks(
            fleet,
            objects,
            coverage.includesHome() && findings.stream().noneMatch(Finding::isError),
            findings::add)
        .run();
    findings.addAll(SharedHosts.among(inventories));
    return new Folder(
        fleet,
        new KubeKeyFiles.Result(
            List.copyOf(inventories),
            Map.copyOf(kubeSpheres),
            List.of(),
            kubeKeyFindings.stream().distinct().toList()),
        chosen.values().stream().flatMap(it -> it.onAws().stream()).toList(),
        names,
        components,
        objects,
        coverage,
        findings.stream().distinct().toList());
  }

  /** A cluster's file may lie elsewhere, such as in a folder within the folder. */
  private List<Document> withNamedFiles(List<Document> given) {
    List<Document> all = new ArrayList<>(given);
    Set<Path> read =
        given.stream()
            .map(it -> Places.of(it.position("")))
            .collect(Collectors.toCollection(HashSet::new));
    for (Source source : fleet.sources()) {
      if (source instanceof Source.InFolder inFolder) {
        inFolder
            .file()
            .filter(file -> Files.isRegularFile(file) && read.add(Places.of(file)))
            .ifPresent(file -> all.addAll(documentsOf(file)));
      }
    }
    Set<String> onAws =
        all.stream()
            .skip(given.size())
            .filter(it -> KopsKind.of(it.root()) == KopsKind.CLUSTER)
            .map(it -> Json.text(it.root().at("/metadata/name")))
            .collect(Collectors.toSet());
    // A run on AWS deletes the groups that it is not given, and those may be in files beside the
    // cluster's.
    List<Path> folders =
        all.stream()
            .skip(given.size())
            .filter(it -> KopsKind.of(it.root()) == KopsKind.CLUSTER)
            .map(it -> Places.of(it.position("")).resolveSibling(""))
            .distinct()
            .toList();
    Sources.read(
            folders,
            finding -> Optional.of(finding).filter(Finding::isError).ifPresent(findings::add))
        .stream()
        .filter(it -> !read.contains(Places.of(it.position(""))) && isPartOf(onAws, it.root()))
        .forEach(all::add);
    return all;
  }

  private static boolean isPartOf(Set<String> clusters, JsonNode root) {
    String owner = Json.text(root.at("/metadata/labels").path(KopsKind.CLUSTER_LABEL));
    return Set.of(KopsKind.INSTANCE_GROUP, KopsKind.SSH_CREDENTIAL).contains(KopsKind.of(root))
        && (owner.isEmpty() || clusters.contains(owner));
  }

  private List<Document> documentsOf(Path file) {
    try {
      return Yaml.read(file);
    } catch (Failure failure) {
      findings.addAll(failure.findings());
      return List.of();
    }
  }

  /** Read anew for each member, since a cluster's reader writes into it. */
  private Optional<Document> componentsOf(MemberSpec member) {
    Path file = member.components().orElse(null);
    if (file == null) {
      return Optional.empty();
    }
    if (!Files.isRegularFile(file)) {
      findings.add(Places.missing(file, member.position()));
      return Optional.empty();
    }
    List<Document> found =
        documentsOf(file).stream().filter(it -> Kind.of(it.root()) == Kind.KUBESPHERE).toList();
    if (found.size() != 1) {
      findings.add(
          Finding.error(
                  "components-unclear",
                  member.name(),
                  "%s holds %s.".formatted(file, Prose.count(found.size(), "ClusterConfiguration")),
                  "Name a file with exactly one in `components`.")
              .at(member.position()));
      return Optional.empty();
    }
    return Optional.of(found.getFirst());
  }

  private void readOnHosts(ClusterFile cluster, Optional<Document> components) {
    List<Document> documents = new ArrayList<>();
    for (Document document : cluster.documents()) {
      if (components.isEmpty() || Kind.of(document.root()) != Kind.KUBESPHERE) {
        documents.add(document);
      } else if (!document.position("").equals(components.get().position(""))) {
        findings.add(
            Finding.warning(
                    "components-unused",
                    "ClusterConfiguration",
                    "The Fleet gives %s the ClusterConfiguration at %s in place of this one."
                        .formatted(cluster.name(), components.get().position("")),
                    "Remove one of the two.")
                .at(document.position("")));
      }
    }
    components.ifPresent(documents::add);
    KubeKeyFiles.Result read = readKubeKey(documents, cluster.name());
    inventories.addAll(read.clusters());
    kubeSpheres.putAll(read.kubeSpheres());
    read.alone()
        .forEach(
            second ->
                findings.add(
                    Finding.error(
                            "components-unclear",
                            cluster.name(),
                            "The cluster's file holds more than one ClusterConfiguration for it.",
                            "Keep one.")
                        .at(second.document().position(""))));
  }

  private void reportLeftovers(List<Document> leftovers) {
    Set<Path> named =
        fleet.members().stream()
            .flatMap(member -> member.components().stream())
            .map(Places::of)
            .collect(Collectors.toSet());
    for (KubeSphere alone : readKubeKey(leftovers, "").alone()) {
      Position position = alone.document().position("");
      if (!named.contains(Places.of(position))) {
        findings.add(
            Finding.warning(
                    "components-unused",
                    "ClusterConfiguration",
                    "No member of the Fleet gets this ClusterConfiguration.",
                    "Name its file in a member's `components`.")
                .at(position));
      }
    }
  }

  private KubeKeyFiles.Result readKubeKey(List<Document> documents, String name) {
    KubeKeyFiles.Result read =
        KubeKeyFiles.of(
            documents, environment, new Overrides(name, "", Optional.empty(), false, skipAddons));
    kubeKeyFindings.addAll(read.findings());
    return read;
  }
}
