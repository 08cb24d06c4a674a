package dev.slipway.hosts.kubekey;

import static java.util.Objects.requireNonNull;

import dev.slipway.core.finding.Finding;
import dev.slipway.core.finding.Position;
import dev.slipway.core.json.Json;
import dev.slipway.core.yaml.Document;
import dev.slipway.core.yaml.Field;
import dev.slipway.core.yaml.Sources;
import dev.slipway.core.yaml.StrayKeys;
import dev.slipway.core.yaml.Words;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Reads KubeKey's files: a v1alpha2 or v1alpha1 Cluster, or a v4 Inventory with its Config. Bad
 * input never throws. It gives findings, and as much of a spec as can be made, for the checks.
 */
public final class KubeKeyFiles {
  /** With the keys that real files carry, and that KubeKey has stopped reading. */
  private static final StrayKeys.Rules STRAYS =
      new StrayKeys.Rules(
          "docs/kubekey.md",
          false,
          "KubeKey",
          Map.of(
              "imagerepo",
                  "Remove it. To take images from elsewhere, set registry.privateRegistry.",
              "enabledaddons", "Remove it.",
              "podnetworkcidr", "Remove it. The range of pods is network.kubePodsCIDR.",
              "localvolume", "Remove it.",
              "defaultstorageclass", "Remove it."));

  private static final List<String> METADATA =
      List.of(
          "name",
          "namespace",
          "labels",
          "annotations",
          "creationTimestamp",
          "generation",
          "resourceVersion",
          "uid",
          "finalizers",
          "managedFields");

  /**
   * The clusters may be trusted only if no finding is an error.
   *
   * @param kubeSpheres by the name of the cluster that asks for one
   * @param alone the ClusterConfigurations that go with no cluster
   */
  public record Result(
      List<Inventory> clusters,
      Map<String, KubeSphere> kubeSpheres,
      List<KubeSphere> alone,
      List<Finding> findings) {
    /** For work that logs in nowhere: an unset variable or a placeholder is then only a warning. */
    public Result withoutCredentials() {
      return new Result(
          clusters, kubeSpheres, alone, findings.stream().map(Result::relaxed).toList());
    }

    private static Finding relaxed(Finding finding) {
      return Set.of(Secrets.UNSET, Placeholders.CODE).contains(finding.code())
          ? Finding.warning(finding.code(), finding.subject(), finding.message(), finding.fix())
              .at(requireNonNull(finding.position()))
          : finding;
    }
  }

  private final Map<String, String> environment;
  private final Overrides overrides;
  private final Set<Finding> findings = new LinkedHashSet<>();
  private final Map<Kind, List<Field>> documents = new EnumMap<>(Kind.class);
  private final List<Inventory> clusters = new ArrayList<>();
  private final Map<Field, Document> sources = new HashMap<>();
  private final Map<String, KubeSphere> kubeSpheres = new HashMap<>();
  private final Map<String, Field> rootsByName = new HashMap<>();

  private KubeKeyFiles(Map<String, String> environment, Overrides overrides) {
    this.environment = environment;
    this.overrides = overrides;
  }

  public static Result read(List<Path> filesOrFolders, Map<String, String> environment) {
    return read(filesOrFolders, environment, Overrides.NONE);
  }

  public static Result read(
      List<Path> filesOrFolders, Map<String, String> environment, Overrides overrides) {
    KubeKeyFiles files = new KubeKeyFiles(environment, overrides);
    return files.readAll(documents(filesOrFolders, files.findings::add));
  }

  /** For documents that have been read already. */
  public static Result of(
      List<Document> documents, Map<String, String> environment, Overrides overrides) {
    return new KubeKeyFiles(environment, overrides).readAll(documents);
  }

  /** All documents of the files, whoever's they are. To have none is an error. */
  public static List<Document> documents(List<Path> filesOrFolders, Consumer<Finding> findings) {
    List<Finding> unreadable = new ArrayList<>();
    List<Document> all = Sources.read(filesOrFolders, unreadable::add);
    unreadable.forEach(findings);
    if (all.stream().allMatch(it -> Kind.of(it.root()) == Kind.FOREIGN && !it.root().has("kind"))
        && unreadable.stream().noneMatch(Finding::isError)) {
      findings.accept(
          Finding.error(
              "no-documents",
              filesOrFolders.stream().map(Path::toString).collect(Collectors.joining(", ")),
              "There is no YAML document with a kind.",
              "Name a cluster file; `slipway kk create config` writes a sample."));
    }
    return all;
  }

  private Result readAll(List<Document> given) {
    for (Document document : given) {
      Field root = Field.root(document, findings::add);
      sources.put(root, document);
      all(Kind.of(document.root())).add(root);
    }
    all(Kind.CLUSTER).forEach(this::readCluster);
    all(Kind.INVENTORY).forEach(this::readInventory);
    all(Kind.CONFIG).forEach(KubeKeyFiles::reportLoneConfig);
    all(Kind.OTHER_KUBEKEY).forEach(KubeKeyFiles::reportOtherKind);
    all(Kind.KUBESPHERE_2).forEach(KubeKeyFiles::reportForeign);
    all(Kind.FOREIGN).forEach(KubeKeyFiles::reportForeign);
    return new Result(
        List.copyOf(clusters),
        Map.copyOf(kubeSpheres),
        all(Kind.KUBESPHERE).stream().map(this::documentOf).map(KubeSphere::of).toList(),
        List.copyOf(findings));
  }

  private Document documentOf(Field root) {
    return requireNonNull(sources.get(root));
  }

  private List<Field> all(Kind kind) {
    return documents.computeIfAbsent(kind, _ -> new ArrayList<>());
  }

  private void readCluster(Field root) {
    add(new ClusterReader.Source(root, root.get("spec"), Set.of()), environment);
    finish(root);
  }

  private void readInventory(Field root) {
    Optional<Field> companion = take(Kind.CONFIG, root);
    V4Config config =
        new V4Config(companion.orElseGet(() -> root.withValue(Json.object())).get("spec"));
    Field spec = config.asSpec();
    Set<String> local = new V4Inventory(root).graftOnto(spec);
    Map<String, String> zoned = new HashMap<>(environment);
    if (config.china()) {
      zoned.put("KKZONE", "cn");
    }
    add(new ClusterReader.Source(root, spec, local), zoned);
    finish(root);
    companion.ifPresent(KubeKeyFiles::finish);
  }

  private void add(ClusterReader.Source source, Map<String, String> variables) {
    Field root = source.root();
    Inventory cluster = new ClusterReader(variables, overrides).read(source);
    clusters.add(cluster);
    take(Kind.KUBESPHERE_2, root).ifPresent(KubeSphereReader::reportSecondRelease);
    new KubeSphereReader(source.spec(), overrides)
        .read(take(Kind.KUBESPHERE, root).map(this::documentOf))
        .ifPresent(asked -> kubeSpheres.put(cluster.spec().name(), asked));
    Field namesake = rootsByName.putIfAbsent(cluster.spec().name(), root);
    if (namesake != null && overrides.name().isEmpty()) {
      root.get("metadata")
          .get("name")
          .error(
              "duplicate-cluster",
              "The cluster at " + namesake.position() + " has the same name.",
              "Give each cluster a name of its own, or read one file at a time.");
    }
  }

  /** The document of a kind that goes with a cluster: one in its file, or else the only one. */
  private Optional<Field> take(Kind kind, Field cluster) {
    List<Field> candidates = all(kind);
    int owners = all(Kind.INVENTORY).size() + (kind == Kind.CONFIG ? 0 : all(Kind.CLUSTER).size());
    Optional<Field> found =
        candidates.stream()
            .filter(other -> other.position().file().equals(cluster.position().file()))
            .filter(other -> !hasClusterBetween(cluster.position(), other.position()))
            .findFirst()
            .or(
                () ->
                    candidates.stream()
                        .filter(_ -> owners == 1 && candidates.size() == 1)
                        .findFirst());
    found.ifPresent(candidates::remove);
    return found;
  }

  /** In a file of several clusters, a document goes with the last one before it. */
  private boolean hasClusterBetween(Position from, Position to) {
    return Stream.of(Kind.CLUSTER, Kind.INVENTORY)
        .flatMap(kind -> all(kind).stream())
        .map(Field::position)
        .anyMatch(
            at ->
                at.file().equals(from.file()) && at.line() > from.line() && at.line() < to.line());
  }

  static void finish(Field root) {
    Stream.of("apiVersion", "kind", "status").forEach(root::get);
    METADATA.forEach(root.get("metadata")::get);
    StrayKeys.report(root, STRAYS);
  }

  private static void reportLoneConfig(Field root) {
    root.error(
        "config-without-inventory",
        "It is not clear which Inventory this Config belongs to, and alone it is not a cluster.",
        "Name one Inventory and one Config with -f, or keep each pair in one file.");
  }

  private static void reportOtherKind(Field root) {
    Field kind = root.get("kind");
    String name = kind.typed().strip();
    String message = "A KubeKey " + Words.shown(name) + " is not a cluster.";
    if (name.equalsIgnoreCase("Manifest")) {
      kind.warning(
          "not-a-cluster",
          message + " It lists what to pack for offline use.",
          "Give it to `slipway bundle create -f`.");
    } else {
      kind.error(
          "not-a-cluster",
          name.isEmpty() ? "The document has no kind." : message,
          Words.didYouMean(name, List.of("Cluster", "Inventory", "Config", "Manifest"))
              + "Slipway reads a Cluster, or an Inventory with its Config, and packs a Manifest.");
    }
  }

  private static void reportForeign(Field root) {
    String kind = Json.text(root.node().path("kind"));
    root.warning(
        "not-judged",
        "This %s is not a KubeKey cluster, so it is neither judged nor applied."
            .formatted(kind.matches("[A-Za-z]{1,63}") ? kind : "document"),
        Json.text(root.node().path("apiVersion")).contains(".karmada.io/")
            ? "It is for a hub. Add a Fleet to the folder, as docs/fleet.md shows, or apply it with `slipway kubectl`."
            : "Give it to the program that it is meant for, such as kubectl.");
  }
}
