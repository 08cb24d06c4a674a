package dev.slipway.aws.kops;

import dev.slipway.aws.spec.AwsCluster;
import dev.slipway.aws.spec.GroupRole;
import dev.slipway.aws.spec.InstanceGroup;
import dev.slipway.core.finding.Severity;
import dev.slipway.core.yaml.Yaml;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** cases/aws-one-worker.yaml, with fields laid over its three documents. */
final class Case {
  static final LocalDate TODAY = LocalDate.of(2023, 9, 1);
  static final Path FILE = Path.of(System.getProperty("slipway.root"), "cases/aws-one-worker.yaml");

  private final List<JsonNode> documents = new ArrayList<>(Yaml.parseAll(Yaml.text(FILE)));

  Case cluster(String yaml) {
    return over(0, yaml);
  }

  Case controlPlane(String yaml) {
    return over(1, yaml);
  }

  Case workers(String yaml) {
    return over(2, yaml);
  }

  Case and(String document) {
    documents.add(Yaml.parse(document));
    return this;
  }

  String text() {
    return documents.stream().map(Yaml::write).collect(Collectors.joining("---\n"));
  }

  KopsFiles.Result read() {
    return read(text());
  }

  static KopsFiles.Result read(String text) {
    return KopsFiles.of(Yaml.read("case.yaml", text), TODAY);
  }

  AwsCluster built() {
    return read().orThrow(Set.of()).getFirst();
  }

  InstanceGroup builtWorkers() {
    return built().groupsIn(GroupRole.NODE).getFirst();
  }

  /** Each as "code subject". */
  List<String> found(Severity severity) {
    return read().findings().stream()
        .filter(finding -> finding.severity() == severity)
        .map(finding -> finding.code() + " " + finding.subject())
        .toList();
  }

  /** Each key replaces that of the spec. */
  private Case over(int index, String yaml) {
    ((ObjectNode) documents.get(index).get("spec"))
        .setAll((ObjectNode) Yaml.parse("{" + yaml + "}"));
    return this;
  }
}
