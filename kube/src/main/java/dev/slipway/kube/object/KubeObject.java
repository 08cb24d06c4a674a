package dev.slipway.kube.object;

import dev.slipway.core.json.Frozen;
import dev.slipway.core.json.Json;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A view of any object. The tree is shared with caches: read it, and change only a {@link #copy}.
 * Absent strings read as "".
 */
public record KubeObject(ObjectNode json) {
  public Kind kind() {
    return new Kind(Json.text(json.path("apiVersion")), Json.text(json.path("kind")));
  }

  public JsonNode metadata() {
    return json.path("metadata");
  }

  public JsonNode spec() {
    return json.path("spec");
  }

  public JsonNode status() {
    return json.path("status");
  }

  public String name() {
    return Json.text(metadata().path("name"));
  }

  public String namespace() {
    return Json.text(metadata().path("namespace"));
  }

  public Key key() {
    return new Key(namespace(), name());
  }

  public String uid() {
    return Json.text(metadata().path("uid"));
  }

  public String resourceVersion() {
    return Json.text(metadata().path("resourceVersion"));
  }

  /**
   * The resource version as a number, which orders the writes to one etcd. It is 0 where a server
   * uses versions of another form.
   */
  public long revision() {
    return revisionOf(resourceVersion());
  }

  /** As {@link #revision}, for the version of a list. */
  public static long revisionOf(String resourceVersion) {
    try {
      return Long.parseLong(resourceVersion);
    } catch (NumberFormatException _) {
      return 0;
    }
  }

  public long generation() {
    return Json.number(metadata().path("generation"));
  }

  public boolean terminating() {
    return metadata().hasNonNull("deletionTimestamp");
  }

  public List<String> finalizers() {
    return Json.strings(metadata().path("finalizers"));
  }

  public Map<String, String> labels() {
    return Json.stringMap(metadata().path("labels"));
  }

  public String label(String key) {
    return Json.text(metadata().path("labels").path(key));
  }

  public String annotation(String key) {
    return Json.text(metadata().path("annotations").path(key));
  }

  /** The same for keeping: smaller, and not to be changed. */
  public KubeObject frozen() {
    return new KubeObject(Frozen.of(json));
  }

  /** A deep copy, free to change. */
  public ObjectNode copy() {
    return json.deepCopy();
  }

  /** Names the object and no more, since it may be a Secret. */
  @Override
  public String toString() {
    return kind().name() + " " + key();
  }
}
