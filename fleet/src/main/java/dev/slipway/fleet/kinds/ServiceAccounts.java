package dev.slipway.fleet.kinds;

import dev.slipway.core.json.Json;
import dev.slipway.kube.object.KubeObject;
import tools.jackson.databind.node.ObjectNode;

/** ServiceAccounts, to which a member may add tokens and pull secrets of its own. */
final class ServiceAccounts implements Interpreter {
  @Override
  public void strip(ObjectNode manifest) {
    String generated = new KubeObject(manifest).name() + "-token-";
    Trees.removeItems(
        manifest, "secrets", secret -> Json.text(secret.path("name")).startsWith(generated));
  }

  /** Unlike {@code secrets}, this list is applied as a whole. */
  @Override
  public void retain(ObjectNode manifest, KubeObject observed) {
    Trees.unite(manifest, observed.json(), "imagePullSecrets", secret -> secret.path("name"));
  }
}
