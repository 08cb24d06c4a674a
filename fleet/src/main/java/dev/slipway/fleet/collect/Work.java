package dev.slipway.fleet.collect;

import dev.slipway.core.json.Json;
import dev.slipway.fleet.api.Marks;
import dev.slipway.fleet.api.work.WorkStatus;
import dev.slipway.fleet.scope.Scope;
import dev.slipway.fleet.template.Content;
import dev.slipway.fleet.template.Ref;
import dev.slipway.kube.control.Informer;
import dev.slipway.kube.object.KubeObject;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * A Work as it is cached.
 *
 * @param object without its spec if it is derived, since that can be rendered again
 * @param template what it is derived from; null for a Work that someone made by hand
 */
record Work(KubeObject object, String specDigest, WorkStatus status, @Nullable Ref template) {
  static Work of(KubeObject whole) {
    KubeObject object = Informer.trimmed(whole);
    String digest = Content.digest(object.spec());
    boolean derived =
        Stream.of(Scope.values())
            .anyMatch(scope -> !object.label(scope.binding().idLabel()).isEmpty());
    Ref template = null;
    if (derived && object.spec().at("/workload/manifests/0") instanceof ObjectNode manifest) {
      template = Ref.of(new KubeObject(manifest));
      object.json().remove("spec");
    }
    return new Work(object, digest, Json.read(object.status(), WorkStatus.class), template);
  }

  /** The cluster whose namespace it is in, if it is in such a one. */
  Optional<String> cluster() {
    return Optional.of(object.namespace())
        .filter(namespace -> namespace.startsWith(Marks.EXECUTION_PREFIX))
        .map(namespace -> namespace.substring(Marks.EXECUTION_PREFIX.length()));
  }
}
