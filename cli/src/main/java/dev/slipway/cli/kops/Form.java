package dev.slipway.cli.kops;

import dev.slipway.aws.kept.Manifest;
import dev.slipway.cli.output.Report;
import dev.slipway.core.json.Json;
import dev.slipway.core.yaml.Yaml;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** How {@code -o} prints. */
enum Form {
  TABLE,
  YAML,
  JSON;

  /** As kOps does: documents in YAML, and in JSON a list unless there is just one. */
  void print(Report report, List<Manifest> manifests) {
    JsonNode all = Json.array().addAll(manifests.stream().map(Manifest::tree).toList());
    report.verbatim(
        "manifests",
        this == JSON
            ? Json.pretty(all.size() == 1 ? all.get(0) : all) + "\n"
            : Manifest.yaml(manifests));
  }

  void printTree(Report report, JsonNode tree) {
    report.verbatim("tree", this == JSON ? Json.pretty(tree) + "\n" : Yaml.write(tree));
  }
}
