package dev.slipway.fleetfile.folder;

import dev.slipway.aws.kops.KopsFiles;
import dev.slipway.aws.kops.KopsKind;
import dev.slipway.aws.spec.AwsCluster;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.yaml.Document;
import dev.slipway.core.yaml.Field;
import dev.slipway.hosts.kubekey.Kind;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * A folder's documents, by whose they are.
 *
 * @param leftovers KubeKey's and ks-installer's that are in no cluster's file
 * @param others neither those nor kOps's, and not in a file that an add-on names
 */
record ClusterFiles(List<ClusterFile> clusters, List<Document> leftovers, List<Document> others) {
  static ClusterFiles of(List<Document> documents, Consumer<Finding> findings) {
    KopsFiles.Result kops = KopsFiles.of(documents, LocalDate.now(ZoneOffset.UTC));
    kops.findings().forEach(findings);
    List<ClusterFile> clusters = new ArrayList<>();
    for (AwsCluster cluster : kops.clusters()) {
      documents.stream()
          .filter(
              it -> KopsKind.of(it.root()) == KopsKind.CLUSTER && nameOf(it).equals(cluster.name()))
          .findFirst()
          .ifPresent(
              it ->
                  clusters.add(
                      new ClusterFile(
                          cluster.name(), it.position(""), List.of(), Optional.of(cluster))));
    }
    List<Document> leftovers = new ArrayList<>();
    kops.others().stream()
        .filter(it -> Kind.of(it.root()) != Kind.FOREIGN)
        .collect(
            Collectors.groupingBy(
                it -> it.position("").file(), LinkedHashMap::new, Collectors.toList()))
        .values()
        .forEach(file -> split(file, clusters, leftovers));
    Set<Path> addons =
        clusters.stream()
            .flatMap(it -> it.documents().stream())
            .flatMap(ClusterFiles::addonFiles)
            .collect(Collectors.toSet());
    return new ClusterFiles(
        clusters,
        leftovers,
        kops.others().stream()
            .filter(
                it ->
                    Kind.of(it.root()) == Kind.FOREIGN
                        && !addons.contains(Places.of(it.position(""))))
            .toList());
  }

  /** A document goes with the last cluster before it in its file, or else with the first. */
  private static void split(
      List<Document> file, List<ClusterFile> clusters, List<Document> leftovers) {
    List<Document> heads =
        file.stream()
            .filter(
                it -> Kind.of(it.root()) == Kind.CLUSTER || Kind.of(it.root()) == Kind.INVENTORY)
            .toList();
    if (heads.isEmpty()) {
      leftovers.addAll(file);
    }
    for (int i = 0; i < heads.size(); i++) {
      Document head = heads.get(i);
      int end = i + 1 < heads.size() ? file.indexOf(heads.get(i + 1)) : file.size();
      String name = nameOf(head);
      clusters.add(
          new ClusterFile(
              name.isEmpty() ? ClusterFile.SAMPLE : name,
              head.position(""),
              file.subList(i == 0 ? 0 : file.indexOf(head), end),
              Optional.empty()));
    }
  }

  private static String nameOf(Document document) {
    return Field.root(document, _ -> {}).get("metadata").get("name").text();
  }

  /** From the text itself, since {@code --skip-addons} must not send their manifests to the hub. */
  private static Stream<Path> addonFiles(Document cluster) {
    Path file = Path.of(cluster.position("").file());
    return texts(Field.root(cluster, _ -> {}).get("spec").get("addons").node())
        .flatMap(
            text -> {
              try {
                return Stream.of(file.resolveSibling(text), Path.of(text)).map(Places::of);
              } catch (InvalidPathException _) {
                return Stream.empty();
              }
            });
  }

  private static Stream<String> texts(JsonNode node) {
    return node.isString()
        ? Stream.of(node.stringValue().strip())
        : node.valueStream().flatMap(ClusterFiles::texts);
  }
}
