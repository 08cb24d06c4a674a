package dev.slipway.cli.kops;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.slipway.aws.kept.Kept;
import dev.slipway.aws.kept.Manifest;
import dev.slipway.aws.kops.KopsKind;
import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.yaml.Document;
import dev.slipway.core.yaml.Sources;
import dev.slipway.core.yaml.Yaml;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Puts the documents of files into the store, for {@code create -f} and {@code replace -f}. No
 * cluster is written unless all pass.
 */
record Filing(Session session, Mode mode) {
  enum Mode {
    CREATE,
    REPLACE,
    EITHER
  }

  /**
   * @param files of which "-" is the input
   */
  void store(List<String> files, InputStream input) throws IOException {
    Map<String, List<Document>> byCluster = byCluster(session, files, input);
    List<Kept> checked = new ArrayList<>();
    byCluster.forEach(
        (name, documents) -> checked.add(session.checked(filed(name, documents), documents)));
    for (Kept kept : checked) {
      session.shelf().put(kept);
      requireNonNull(byCluster.get(kept.name()))
          .forEach(
              document ->
                  session
                      .report()
                      .line(
                          (mode == Mode.CREATE ? "Created " : "Stored ") + Manifest.of(document)));
      session
          .report()
          .closingLine(
              "To see what that changes in the cloud, run: kops update cluster " + kept.name());
    }
  }

  private static List<Document> read(Session session, List<String> files, InputStream input)
      throws IOException {
    List<Finding> findings = new ArrayList<>();
    List<Document> documents =
        new ArrayList<>(
            Sources.read(
                files.stream().filter(file -> !file.equals("-")).map(Path::of).toList(),
                findings::add));
    if (files.contains("-")) {
      documents.addAll(Yaml.read("standard input", new String(input.readAllBytes(), UTF_8)));
    }
    for (Document document : documents) {
      KopsKind kind = KopsKind.of(document.root());
      if (kind == KopsKind.FOREIGN || kind == KopsKind.OTHER) {
        findings.add(
            Finding.error(
                    "not-stored",
                    document.position("").file(),
                    "This document is no Cluster, InstanceGroup, SSHCredential or KubeSchedulerConfiguration, so it would never reach the cluster.",
                    "Take it out, and give it to kubectl once the cluster runs.")
                .at(document.position("")));
      }
    }
    if (documents.isEmpty() && findings.stream().noneMatch(Finding::isError)) {
      findings.add(
          Finding.error(
              "no-documents",
              String.join(", ", files),
              "There is no YAML document.",
              "Name a file with a Cluster or an InstanceGroup."));
    }
    if (findings.stream().anyMatch(Finding::isError)) {
      throw new Failure(findings);
    }
    findings.forEach(session.report()::add);
    return documents;
  }

  /** The documents of the files, by the name of their cluster. */
  static Map<String, List<Document>> byCluster(
      Session session, List<String> files, InputStream input) throws IOException {
    List<Document> documents = read(session, files, input);
    List<String> names =
        documents.stream()
            .map(Manifest::of)
            .filter(manifest -> manifest.kind() == KopsKind.CLUSTER)
            .map(Manifest::name)
            .toList();
    Map<String, List<Document>> byCluster = new TreeMap<>();
    for (Document document : documents) {
      String own = Manifest.of(document).cluster();
      String name = own.isEmpty() && names.size() == 1 ? names.getFirst() : own;
      name =
          name.isEmpty() && KopsKind.of(document.root()) != KopsKind.CLUSTER
              ? session.named("")
              : name;
      if (name.isEmpty()) {
        throw failure(
            document,
            "cluster-unnamed",
            "This document names no cluster.",
            "Give a Cluster its metadata.name, and any other the label "
                + KopsKind.CLUSTER_LABEL
                + ".");
      }
      byCluster.computeIfAbsent(name, _ -> new ArrayList<>()).add(document);
    }
    return byCluster;
  }

  private Kept filed(String name, List<Document> documents) {
    boolean whole =
        documents.stream().anyMatch(document -> KopsKind.of(document.root()) == KopsKind.CLUSTER);
    Kept before =
        whole ? session.shelf().find(name).orElse(Kept.none(name)) : session.shelf().get(name);
    if (before.manifests().isEmpty()) {
      session.shelf().refuseKops(name);
    }
    Kept after = before;
    for (Document document : documents) {
      Manifest manifest = Manifest.of(document);
      if (mode == Mode.CREATE && before.has(manifest)) {
        throw failure(
            document,
            "already-exists",
            manifest + " is in the store already.",
            "Use `kops replace -f`.");
      }
      if (mode == Mode.REPLACE && !before.has(manifest)) {
        throw failure(
            document, "not-found", manifest + " is not in the store.", "Add --force to create it.");
      }
      after = after.with(manifest);
    }
    return after;
  }

  private static Failure failure(Document document, String code, String message, String fix) {
    return new Failure(
        Finding.error(code, Manifest.of(document).toString(), message, fix)
            .at(document.position("")));
  }
}
