package dev.slipway.aws.boot;

import dev.slipway.aws.kops.KopsFiles;
import dev.slipway.aws.spec.AwsCluster;
import dev.slipway.aws.store.StoreUrl;
import dev.slipway.cluster.blueprint.Choices;
import dev.slipway.cluster.recipe.Pki;
import dev.slipway.core.text.Secret;
import dev.slipway.core.yaml.Yaml;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The boot of cases/aws-one-worker.yaml, and of changed copies. */
final class Boots {
  static final Pki PKI = Pki.create();
  static final String CONTROL_PLANE = "control-plane-us-east-1a";
  static final String WORKERS = "nodes-us-east-1a";
  static final LateValues LATE = new LateValues("API-1.elb.test", Map.of("a", "172.20.32.10"));

  private Boots() {}

  /** Each text is YAML, whose keys replace those of the Cluster's spec and of the workers'. */
  static AwsCluster cluster(String ofCluster, String ofWorkers) {
    List<JsonNode> documents =
        Yaml.parseAll(
            Yaml.text(Path.of(System.getProperty("slipway.root"), "cases/aws-one-worker.yaml")));
    documents.getFirst().withObject("/spec").setAll((ObjectNode) Yaml.parse("{" + ofCluster + "}"));
    documents.getLast().withObject("/spec").setAll((ObjectNode) Yaml.parse("{" + ofWorkers + "}"));
    String text = documents.stream().map(Yaml::write).collect(Collectors.joining("---\n"));
    return KopsFiles.of(Yaml.read("cluster.yaml", text), LocalDate.of(2024, 1, 1))
        .orThrow(Set.of())
        .getFirst();
  }

  static Boot boot(AwsCluster cluster) {
    return new Boot(
        cluster,
        new Surroundings(
            PKI,
            Choices.versions(cluster.settings()),
            new StoreUrl.Bucket("state", "team/"),
            "eu-west-1",
            new Secret("https://user:mirror-password@mirror.test/"),
            "https://issuer.test"));
  }

  static BootFile file(AwsCluster cluster, String group) {
    return boot(cluster).file(cluster.group(group).orElseThrow()).orElseThrow();
  }

  static byte[] userData(AwsCluster cluster, String group) {
    return boot(cluster).userData(cluster.group(group).orElseThrow(), LATE);
  }
}
