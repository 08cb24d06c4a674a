package dev.slipway.fleetfile.folder;

import dev.slipway.core.finding.Position;
import dev.slipway.core.yaml.Document;
import dev.slipway.fleet.template.Ref;
import dev.slipway.kube.object.KubeObject;
import tools.jackson.databind.node.ObjectNode;

/**
 * An object of the folder, for the hub.
 *
 * @param object as it is applied: with the Fleet's mark, and without what a server adds
 * @param known whether any hub serves its kind, or the folder defines it
 */
public record HubObject(KubeObject object, Document source, boolean known) {
  public Ref ref() {
    return Ref.of(object);
  }

  public Position position() {
    return source.position("");
  }

  /** Only a hub can tell the scope of a kind that is not {@link #known}. */
  public HubObject scoped(boolean namespaced) {
    ObjectNode copy = object.copy();
    ObjectNode metadata = copy.withObjectProperty("metadata");
    if (!namespaced) {
      metadata.remove("namespace");
    } else if (object.namespace().isEmpty()) {
      metadata.put("namespace", "default");
    }
    return new HubObject(new KubeObject(copy), source, known);
  }
}
