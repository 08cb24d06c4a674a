package dev.slipway.components.network;

import dev.slipway.cluster.blueprint.Images;
import dev.slipway.cluster.spec.Registry;

/** An image's name in the parts that charts take, where the cluster's nodes pull it from. */
record Image(String host, String path, String tag) {
  /** From an upstream repository that names its registry. */
  static Image of(Registry registry, String repository, String tag) {
    String[] parts = Images.relocate(registry, repository).split("/", 2);
    return new Image(parts[0], parts[1], tag);
  }

  String repository() {
    return host + "/" + path;
  }

  @Override
  public String toString() {
    return repository() + ":" + tag;
  }
}
