package dev.slipway.cluster.recipe;

import dev.slipway.cluster.blueprint.Blueprint;
import dev.slipway.cluster.blueprint.Node;
import dev.slipway.cluster.config.KubeadmConfig;
import dev.slipway.core.json.Json;
import dev.slipway.core.yaml.Yaml;
import java.util.List;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A node's kubeadm configuration, and digests of the parts of it that each program depends on. */
public record KubeadmFile(String text) {

  public static KubeadmFile of(Blueprint blueprint, Node node) {
    return new KubeadmFile(KubeadmConfig.render(blueprint, node));
  }

  /** The documents of these kinds, such as {@code KubeletConfiguration}, as one text. */
  public String part(String... kinds) {
    return Yaml.parseAll(text).stream()
        .filter(document -> List.of(kinds).contains(Json.text(document.path("kind"))))
        .map(Json::canonical)
        .collect(Collectors.joining("\n"));
  }

  /**
   * The same for a node that has the CA's certificate but not its key. kubeadm would take that for
   * an external CA, and demand a control plane's certificates, so it is shown no PKI at all.
   */
  String withoutPki() {
    List<JsonNode> documents = Yaml.parseAll(text);
    for (JsonNode document : documents) {
      switch (Json.text(document.path("kind"))) {
        case "ClusterConfiguration" ->
            ((ObjectNode) document).put("certificatesDir", "/nonexistent");
        case "KubeletConfiguration" ->
            document
                .withObject("/authentication/x509")
                .putIfAbsent("clientCAFile", Json.tree("/etc/kubernetes/pki/ca.crt"));
        default -> {}
      }
    }
    return documents.stream().map(Yaml::write).collect(Collectors.joining("---\n"));
  }

  /** A command that runs one of kubeadm's phases with it. */
  public static String phase(String words) {
    return "kubeadm init phase " + words + " --config " + KubeadmConfig.PATH;
  }
}
