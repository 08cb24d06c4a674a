package dev.slipway.components.operator;

import dev.slipway.components.installer.ClusterConfigurations;
import dev.slipway.core.json.Json;
import dev.slipway.core.text.Sha256;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * What a cluster holds for the operator to act on.
 *
 * @param entries the texts of the user's catalogue entries; empty if their ConfigMap is gone
 */
record Stored(KubeObject configuration, Optional<Map<String, String>> entries) {
  static final Resource CONFIGURATIONS =
      Resource.namespaced(
          ClusterConfigurations.API_VERSION, ClusterConfigurations.KIND, "clusterconfigurations");
  static final Key CONFIGURATION = new Key("kubesphere-system", "ks-installer");
  static final Key CATALOGUE = new Key(CONFIGURATION.namespace(), "slipway-catalogue");
  static final Key CRD = Key.of("clusterconfigurations.installer.kubesphere.io");

  static Optional<Stored> read(KubeClient client) {
    return client
        .get(CONFIGURATIONS, CONFIGURATION)
        .filter(object -> !object.terminating())
        .map(
            object ->
                new Stored(
                    object, client.get(Resource.CONFIG_MAPS, CATALOGUE).map(Stored::entriesIn)));
  }

  static Map<String, String> entriesIn(KubeObject configMap) {
    return new TreeMap<>(Json.stringMap(configMap.json().path("data")));
  }

  /** Changes with what the object asks for. Its generation may also count writes of its status. */
  static String wishOf(KubeObject configuration) {
    return Sha256.of(
        configuration.uid()
            + Json.canonical(
                Json.object()
                    .set(
                        "spec",
                        configuration.json().has("spec") ? configuration.spec() : Json.object())
                    .set("annotations", Json.tree(Annotations.on(configuration)))));
  }

  String digest() {
    return Sha256.of(wishOf(configuration) + entries);
  }

  /** Without the spec, which may hold passwords. */
  @Override
  public String toString() {
    return configuration.toString();
  }
}
