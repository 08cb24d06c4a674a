package dev.slipway.kube;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.awaitility.Awaitility.await;

import dev.slipway.core.json.Json;
import dev.slipway.kube.client.Credentials;
import dev.slipway.kube.client.Endpoint;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.client.Query;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.Kind;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import dev.slipway.testing.Server;
import dev.slipway.testing.Servers;
import java.time.Duration;
import org.awaitility.core.ThrowingRunnable;
import tools.jackson.databind.node.ObjectNode;

/** The API server that this module's tests share, and the objects that they put on it. */
public final class Fixtures {
  public static final Server SERVER = Servers.bare("kube");
  public static final KubeClient CLIENT = clientOf(SERVER.url());

  private Fixtures() {}

  public static KubeClient clientOf(String url) {
    return new KubeClient(
        Endpoint.of(url, SERVER.authorityPem(), Credentials.certificate(SERVER.admin())));
  }

  public static void eventually(ThrowingRunnable assertion) {
    await().atMost(Duration.ofMinutes(2)).untilAsserted(assertion);
  }

  /** Creates a namespace and returns its name. */
  public static String namespace(String name) {
    return CLIENT.apply(Resource.NAMESPACES.blank(Key.of(name))).name();
  }

  public static ObjectNode configMap(Key key, String value) {
    return Resource.CONFIG_MAPS.blank(key).set("data", Json.object().put("value", value));
  }

  public static String dataOf(KubeObject configMap) {
    return Json.text(configMap.json().at("/data/value"));
  }

  /** A custom kind in a group of its own. It is served only after {@link #define}. */
  public static Resource widgets(String group) {
    return Resource.namespaced(group + ".example.com/v1", "Widget", "widgets");
  }

  /** Waits for discovery, which learns of a custom kind a moment after it is served. */
  public static Resource resourceOf(Kind kind) {
    eventually(() -> assertThat(CLIENT.discovery().find(kind)).isPresent());
    return CLIENT.discovery().require(kind);
  }

  /** Returns the definition, once the server takes its objects. */
  public static KubeObject define(Resource custom) {
    String spec =
        """
        {"group": "$GROUP", "scope": "Namespaced",
         "names": {"kind": "Widget", "plural": "$PLURAL", "shortNames": ["wd"]},
         "versions": [{"name": "v1", "served": true, "storage": true, "subresources": {"status": {}},
           "schema": {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": true}}}]}
        """
            .replace("$GROUP", custom.kind().group())
            .replace("$PLURAL", custom.plural());
    KubeObject definition =
        CLIENT.create(
            Resource.CRDS,
            Resource.CRDS
                .blank(Key.of(custom.plural() + "." + custom.kind().group()))
                .set("spec", Json.parse(spec)));
    eventually(
        () -> assertThatCode(() -> CLIENT.list(custom, Query.ALL)).doesNotThrowAnyException());
    return definition;
  }
}
