package dev.slipway.schemas;

import dev.slipway.aws.kops.KopsFiles;
import dev.slipway.components.catalogue.Catalogue;
import dev.slipway.components.installer.InstallerSettings;
import dev.slipway.components.installer.Settings;
import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.yaml.Document;
import dev.slipway.core.yaml.Question;
import dev.slipway.core.yaml.Yaml;
import dev.slipway.fleetfile.spec.FleetReader;
import dev.slipway.hosts.kubekey.KubeKeyFiles;
import dev.slipway.hosts.kubekey.ManifestReader;
import dev.slipway.hosts.kubekey.Overrides;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** What the product's own reader makes of a document. */
record Reading(Document document, List<Finding> findings, List<Question> questions, Object result) {
  private static final String FILE = "probe.yaml";
  private static final LocalDate TODAY = LocalDate.of(2026, 1, 1);
  private static final Pattern PLACES =
      Pattern.compile("Origins\\[positions=\\{.*?}]|\\w+\\.yaml:\\d+");

  static Reading of(Kind kind, ObjectNode tree, List<Document> beside) {
    String text = Yaml.write(tree);
    Document document = Yaml.read(FILE, text).getFirst();
    List<Document> all = Stream.concat(Stream.of(document), beside.stream()).toList();
    List<Finding> findings = new ArrayList<>();
    List<Question> questions = new ArrayList<>();
    List<Object> result = new ArrayList<>();
    Question.listen(questions::add, () -> result.add(read(kind, text, all, findings::add)));
    questions.removeIf(question -> !question.file().equals(FILE));
    return new Reading(document, findings, questions, result);
  }

  private static Object read(
      Kind kind, String text, List<Document> all, Consumer<Finding> findings) {
    switch (kind.word()) {
      case "kubekey-cluster", "kubekey-inventory", "kubekey-config" -> {
        KubeKeyFiles.Result read = KubeKeyFiles.of(all, Map.of(), Overrides.NONE);
        read.findings().forEach(findings);
        return List.of(
            read.clusters(),
            read.kubeSpheres().values().stream().map(asked -> asked.document().root()).toList());
      }
      case "fleet" -> {
        return FleetReader.read(all.getFirst(), Map.of(), findings);
      }
      case "kubekey-manifest" -> {
        return ManifestReader.read(all.getFirst(), Map.of(), findings);
      }
      case "kops-cluster", "kops-instance-group", "kops-ssh-credential" -> {
        KopsFiles.Result read = KopsFiles.of(all, TODAY);
        read.findings().forEach(findings);
        return read.clusters();
      }
      case "cluster-configuration" -> {
        Settings read = Catalogue.empty().read(all.getFirst());
        read.findings().forEach(findings);
        return InstallerSettings.paths().stream().map(read::at).toList();
      }
      case "catalogue-entry" -> {
        try {
          return Catalogue.empty().withTexts(Map.of(FILE, text)).ownSettings();
        } catch (Failure failure) {
          failure.findings().forEach(findings);
          return "";
        }
      }
      default -> throw new IllegalArgumentException("no reader is known for " + kind.word());
    }
  }

  /** Equal for documents that ask for the same. */
  String meaning() {
    return PLACES.matcher(result.toString()).replaceAll("");
  }

  /** The findings on the line of a key. */
  Stream<Finding> at(String pointer) {
    return findings.stream()
        .filter(finding -> document.position(pointer).equals(finding.position()));
  }

  long errors() {
    return findings.stream().filter(Finding::isError).count();
  }
}
