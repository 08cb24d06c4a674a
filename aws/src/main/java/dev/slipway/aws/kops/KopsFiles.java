package dev.slipway.aws.kops;

import dev.slipway.aws.check.AwsChecks;
import dev.slipway.aws.spec.AwsCluster;
import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.finding.Position;
import dev.slipway.core.text.Prose;
import dev.slipway.core.yaml.Document;
import dev.slipway.core.yaml.Field;
import dev.slipway.core.yaml.Sources;
import dev.slipway.core.yaml.StrayKeys;
import dev.slipway.core.yaml.Words;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Reads and checks kOps's manifests, offline. Bad input never throws: it gives findings, all at
 * once.
 */
public final class KopsFiles {
  private static final String API_VERSION = "kops.k8s.io/v1alpha2";
  private static final StrayKeys.Rules STRAYS =
      new StrayKeys.Rules(Unbuilt.PAGE, false, "kOps", Map.of());
  private static final List<String> METADATA =
      List.of(
          "name",
          "namespace",
          "labels",
          "annotations",
          "creationTimestamp",
          "generation",
          "resourceVersion",
          "uid");

  /**
   * The clusters may be trusted only if no finding is an error.
   *
   * @param findings in the order of the files' lines
   * @param others the documents that are not kOps's
   */
  public record Result(List<AwsCluster> clusters, List<Finding> findings, List<Document> others) {
    /** Whether anything in the files is kOps's. */
    public boolean isEmpty() {
      return clusters.isEmpty() && findings.isEmpty();
    }

    /** The clusters, unless an error is left once these codes are accepted. */
    public List<AwsCluster> orThrow(Set<String> accepted) {
      List<Finding> errors =
          findings.stream()
              .map(finding -> finding.unless(accepted))
              .filter(Finding::isError)
              .toList();
      if (!errors.isEmpty()) {
        throw new Failure(errors);
      }
      return clusters;
    }
  }

  private final Set<Finding> findings = new LinkedHashSet<>();
  private final Map<String, Manifests> clusters = new LinkedHashMap<>();
  private final LocalDate today;

  private KopsFiles(LocalDate today) {
    this.today = today;
  }

  public static Result read(List<Path> filesOrFolders, LocalDate today) {
    KopsFiles files = new KopsFiles(today);
    return files.readAll(Sources.read(filesOrFolders, files.findings::add));
  }

  public static Result of(List<Document> documents, LocalDate today) {
    return new KopsFiles(today).readAll(documents);
  }

  private Result readAll(List<Document> documents) {
    documents.stream()
        .filter(document -> KopsKind.of(document.root()) == KopsKind.CLUSTER)
        .forEach(this::addCluster);
    List<Document> others = new ArrayList<>();
    for (Document document : documents) {
      Field root = Field.root(document, findings::add);
      switch (KopsKind.of(document.root())) {
        case CLUSTER -> {}
        case INSTANCE_GROUP -> owner(root).ifPresent(cluster -> cluster.groups().add(root));
        case SSH_CREDENTIAL -> owner(root).ifPresent(cluster -> cluster.keys().add(root));
        case SCHEDULER ->
            inFileOf(root)
                .ifPresentOrElse(
                    cluster -> cluster.schedulers().add(root), () -> others.add(document));
        case OTHER -> reportOther(root.get("kind"));
        case FOREIGN -> others.add(document);
      }
    }
    List<AwsCluster> read =
        clusters.values().stream()
            .filter(files -> ClusterReader.isOnAws(files.cluster().get("spec")))
            .map(this::readCluster)
            .toList();
    Comparator<Position> byLine =
        Comparator.comparing(Position::file).thenComparingInt(Position::line);
    return new Result(
        read,
        findings.stream()
            .sorted(Comparator.comparing(Finding::position, Comparator.nullsLast(byLine)))
            .toList(),
        List.copyOf(others));
  }

  private void addCluster(Document document) {
    Field root = Field.root(document, findings::add);
    Manifests files = new Manifests(root, new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    Manifests namesake = clusters.putIfAbsent(files.name(), files);
    if (namesake != null) {
      root.get("metadata")
          .get("name")
          .error(
              "duplicate-cluster",
              "The cluster at " + namesake.cluster().position() + " has the same name.",
              "Give each cluster a name of its own, or read one file at a time.");
    }
  }

  private Optional<Manifests> owner(Field root) {
    Field label = root.child("metadata").child("labels").child(KopsKind.CLUSTER_LABEL);
    Optional<Manifests> owner =
        label.isSet() ? Optional.ofNullable(clusters.get(label.text())) : inFileOf(root);
    if (owner.isEmpty()) {
      label.error(
          "cluster-unknown",
          label.isSet()
              ? "The files have no Cluster named '%s'.".formatted(Words.shown(label.text()))
              : "It is not clear which Cluster this belongs to.",
          Words.didYouMean(label.text(), clusters.keySet())
              + "Name the Cluster's file too, and put its name in the label "
              + KopsKind.CLUSTER_LABEL
              + ".");
    }
    return owner;
  }

  /** The only cluster in the document's file, or else the only one of all. */
  private Optional<Manifests> inFileOf(Field root) {
    List<Manifests> near =
        clusters.values().stream()
            .filter(files -> files.cluster().position().file().equals(root.position().file()))
            .toList();
    Collection<Manifests> candidates = near.isEmpty() ? clusters.values() : near;
    return candidates.stream().filter(_ -> candidates.size() == 1).findFirst();
  }

  private AwsCluster readCluster(Manifests files) {
    List<Finding> judged = new ArrayList<>();
    AwsCluster cluster = ClusterReader.read(files, judged::add, today);
    Stream.of(List.of(files.cluster()), files.groups(), files.keys())
        .flatMap(List::stream)
        .forEach(
            root -> {
              version(root.get("apiVersion"));
              finish(root);
            });
    files.schedulers().forEach(KopsFiles::finish);
    judged.addAll(AwsChecks.of(cluster));
    // The checks would only judge the stand-in for a value that could not be read.
    List<Finding> unreadable =
        findings.stream().filter(finding -> finding.isError() && !finding.judgement()).toList();
    judged.stream()
        .filter(finding -> unreadable.stream().noneMatch(error -> concerns(error, finding)))
        .forEach(findings::add);
    return cluster;
  }

  private static boolean concerns(Finding error, Finding check) {
    return error.subject().startsWith(check.subject())
        && error.position() != null
        && check.position() != null
        && error.position().file().equals(check.position().file())
        && Math.abs(error.position().line() - check.position().line()) <= 1;
  }

  private static void finish(Field root) {
    Stream.of("apiVersion", "kind").forEach(root::get);
    METADATA.forEach(root.get("metadata")::get);
    StrayKeys.report(root, STRAYS);
  }

  private static void version(Field field) {
    String fix = "Write apiVersion: " + API_VERSION + ".";
    if (field.text().equals("kops/v1alpha2")) {
      Unbuilt.translate(
          field, "kops/v1alpha2 is the old name of " + API_VERSION + ", and is read as that.", fix);
    } else if (!field.text().equals(API_VERSION)) {
      field.error(
          "api-version-unknown",
          "Slipway reads " + API_VERSION + ", and this document is not of that version.",
          fix + " `kops get -o yaml` prints a cluster in that form.");
    }
  }

  private static void reportOther(Field kind) {
    List<String> known = List.of("Cluster", "InstanceGroup", "SSHCredential");
    kind.error(
        "not-a-cluster",
        "Slipway does not read the kOps kind '%s'.".formatted(Words.shown(kind.text())),
        Words.didYouMean(kind.text(), known) + "It reads " + Prose.list(known) + ".");
  }
}
