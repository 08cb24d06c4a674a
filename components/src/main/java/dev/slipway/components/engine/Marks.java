package dev.slipway.components.engine;

import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.KubeObject;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/** The labels by which Slipway knows its releases, and what they have left behind. */
final class Marks {
  static final String STACK = "slipway.dev/stack";
  static final String COMPONENT = "slipway.dev/component";

  /** A release's place within its component. */
  static final String UNIT = "slipway.dev/unit";

  static final String CHART = "slipway.dev/chart";

  /** Followed by the name of a needed component, so that removal has an order without the file. */
  static final String NEEDS = "needs.slipway.dev/";

  /**
   * The last revision that was seen healthy. Later revisions inherit it, and so know the way back.
   */
  static final String HEALTHY = "slipway.dev/healthy-revision";

  private static final String RELEASE_NAME = "meta.helm.sh/release-name";
  private static final String RELEASE_NAMESPACE = "meta.helm.sh/release-namespace";

  private Marks() {}

  /** The release that Helm takes the object to belong to. */
  static Optional<Key> releaseOf(KubeObject object) {
    return Optional.of(
            new Key(object.annotation(RELEASE_NAMESPACE), object.annotation(RELEASE_NAME)))
        .filter(release -> !release.name().isEmpty());
  }

  /** A copy that Helm accepts as the release's own. */
  static ObjectNode asPartOf(Key release, ObjectNode object) {
    ObjectNode owned = object.deepCopy();
    ObjectNode metadata = owned.withObjectProperty("metadata");
    metadata.withObjectProperty("labels").put("app.kubernetes.io/managed-by", "Helm");
    metadata
        .withObjectProperty("annotations")
        .put(RELEASE_NAME, release.name())
        .put(RELEASE_NAMESPACE, release.namespace());
    return owned;
  }

  static boolean isKeptFor(Draft draft, KubeObject object) {
    return object.label(STACK).equals(draft.stack())
        && object.label(COMPONENT).equals(draft.component().name());
  }

  /** A copy that says whose it is, for an object that no release's record lists. */
  static ObjectNode asKeptFor(String stack, String component, ObjectNode object) {
    ObjectNode marked = object.deepCopy();
    marked
        .withObjectProperty("metadata")
        .withObjectProperty("labels")
        .put(STACK, stack)
        .put(COMPONENT, component);
    return marked;
  }
}
