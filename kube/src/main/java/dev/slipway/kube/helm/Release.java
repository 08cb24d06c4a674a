package dev.slipway.kube.helm;

import dev.slipway.kube.object.Key;
import java.nio.file.Path;
import tools.jackson.databind.node.ObjectNode;

/**
 * A chart, as it should be installed.
 *
 * @param chart an archive or a folder on this machine
 */
public record Release(String name, String namespace, Path chart, ObjectNode values) {
  public Key key() {
    return new Key(namespace, name);
  }

  /** Without the values, which may hold secrets. */
  @Override
  public String toString() {
    return key().toString();
  }
}
