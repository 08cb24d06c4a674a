package dev.slipway.hosts.kubekey;

import dev.slipway.components.installer.ClusterConfigurations;
import dev.slipway.core.finding.Failure;
import dev.slipway.core.yaml.Document;
import dev.slipway.core.yaml.Field;
import dev.slipway.core.yaml.Yaml;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/**
 * Brings the ways in which KubeKey is asked for KubeSphere and for local storage to one document.
 */
final class KubeSphereReader {
  private static final String USUAL_PATH = "/var/openebs/local";

  private final Field section;
  private final Field basePath;
  private final Overrides overrides;

  KubeSphereReader(Field spec, Overrides overrides) {
    section = spec.get("kubesphere");
    basePath = spec.get("storage").get("openebs").get("basePath");
    this.overrides = overrides;
  }

  static void reportSecondRelease(Field configMap) {
    configMap
        .named("KubeSphere")
        .judgement(
            "kubesphere-not-installed",
            "This ConfigMap holds the settings of KubeSphere 2, which Slipway does not read. The cluster gets no components from it.",
            "Put a ClusterConfiguration in its place, or remove it.");
  }

  /** Takes the ClusterConfiguration that goes with the cluster, if there is one. */
  Optional<KubeSphere> read(Optional<Document> companion) {
    Optional<KubeSphere> asked = asked(companion);
    if (asked.isEmpty()) {
      Unbuilt.warnUnless(
          basePath, USUAL_PATH, "the cluster gets no local storage without --with-local-storage");
    }
    String path = basePath.text(USUAL_PATH);
    asked.ifPresent(
        it -> {
          // As text: any other scalar is read from the file's own characters.
          if (overrides.localStorage()) {
            localStorage(it.document()).ifPresent(storage -> storage.put("enabled", "true"));
          }
          if (!path.equals(USUAL_PATH)) {
            localStorage(it.document())
                .filter(storage -> !storage.has("path"))
                .ifPresent(storage -> storage.put("path", path));
          }
        });
    return asked;
  }

  private Optional<KubeSphere> asked(Optional<Document> companion) {
    Field version = section.get("version");
    Field embedded = section.get("configurations");
    boolean on = section.get("enabled").isTrue() || overrides.kubeSphere().isPresent();
    if (companion.isPresent() || !on) {
      Unbuilt.warn(
          embedded,
          companion.isPresent() ? "the ClusterConfiguration counts" : "KubeSphere is off");
    }
    Optional<String> given = overrides.kubeSphere().filter(release -> !release.isEmpty());
    if (companion.isPresent()) {
      KubeSphere own = KubeSphere.of(companion.get());
      return Optional.of(
          new KubeSphere(own.document(), given.orElse(own.release()), own.position(), false));
    }
    if (on) {
      Document document = embedded(embedded).orElseGet(() -> madeUp("{}"));
      String release = given.orElseGet(() -> version.text(KubeSphere.of(document).release()));
      return Optional.of(new KubeSphere(document, release, version.position(), false));
    }
    // In a stack of its own, so that it never removes what a ClusterConfiguration has installed.
    return overrides.localStorage()
        ? Optional.of(
            new KubeSphere(
                madeUp("{console: {enabled: false}, monitoring: {enabled: false}}"),
                "",
                section.position(),
                true))
        : Optional.empty();
  }

  private static Optional<Document> embedded(Field text) {
    if (text.isOff()) {
      return Optional.empty();
    }
    String problem = "It holds no ClusterConfiguration.";
    try {
      Optional<Document> found =
          Yaml.read(text.path(), text.secretText()).stream()
              .filter(document -> ClusterConfigurations.isOne(document.root()))
              .findFirst();
      if (found.isPresent()) {
        return found;
      }
    } catch (Failure unreadable) {
      problem = unreadable.getMessage();
    }
    text.error(
        "bad-value", problem, "Write the ClusterConfiguration as a second document of the file.");
    return Optional.empty();
  }

  private static Document madeUp(String spec) {
    return Yaml.read(
            "the default ClusterConfiguration",
            "{apiVersion: %s, kind: %s, metadata: {name: ks-installer, namespace: kubesphere-system}, spec: %s}"
                .formatted(ClusterConfigurations.API_VERSION, ClusterConfigurations.KIND, spec))
        .getFirst();
  }

  /**
   * Empty where the document has something else than a map on the way, which its reader reports.
   */
  private static Optional<ObjectNode> localStorage(Document document) {
    ObjectNode at = document.root().asObject();
    for (String key : List.of("spec", "persistence", "localStorage")) {
      if (at.hasNonNull(key) && !at.path(key).isObject()) {
        return Optional.empty();
      }
      at = at.withObjectProperty(key);
    }
    return Optional.of(at);
  }
}
