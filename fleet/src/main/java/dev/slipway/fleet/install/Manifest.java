package dev.slipway.fleet.install;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.json.Json;
import dev.slipway.core.text.Sha256;
import dev.slipway.kube.client.ApiException;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** An object that the hub needs in order to work. */
public record Manifest(Resource resource, ObjectNode object) {
  /** Shows that an object is out of date even where the new one only lacks something. */
  private static final String DIGEST = "slipway.dev/digest";

  /** From the fields that stand beside {@code metadata}. */
  public static Manifest of(Resource resource, Key key, Map<String, ?> fields) {
    return new Manifest(resource, resource.blank(key).setAll(Json.objectOf(fields)));
  }

  /**
   * Applies it, unless the hub has this very version and nothing of it was changed.
   *
   * @throws Failure if the hub refuses it or does not answer
   */
  public void ensure(KubeClient hub) {
    KubeObject wanted = new KubeObject(object.deepCopy());
    wanted
        .json()
        .withObject("/metadata/annotations")
        .put(DIGEST, Sha256.of(Json.canonical(object)));
    try {
      if (hub.get(resource, wanted.key())
          .filter(live -> covers(live.json(), wanted.json()))
          .isEmpty()) {
        hub.apply(resource, wanted.json());
      }
    } catch (ApiException e) {
      throw new Failure(
          Finding.error(
              "hub-install-failed",
              wanted.toString(),
              "Could not put " + wanted + " on the hub: " + e.getMessage() + ".",
              e.unreachable()
                  ? "Start the hub's API server, and run the command again."
                  : "Check that the hub runs Kubernetes 1.32 or later and that you are its administrator, and run the command again."),
          e);
    }
  }

  /** Whether all that is wanted is there. Others may add to it, and the server leaves out zeros. */
  private static boolean covers(JsonNode live, JsonNode wanted) {
    if (wanted.isObject()) {
      return wanted
          .propertyStream()
          .allMatch(field -> covers(live.path(field.getKey()), field.getValue()));
    }
    if (wanted.isArray()) {
      return wanted
          .valueStream()
          .allMatch(item -> Json.items(live).anyMatch(candidate -> covers(candidate, item)));
    }
    return wanted.isNumber() ? Json.number(live) == Json.number(wanted) : live.equals(wanted);
  }
}
