package dev.slipway.kube.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.Kind;
import dev.slipway.kube.object.Resource;
import java.net.URLEncoder;

/** The URL paths of an API server. Names are encoded, since some kinds allow any character. */
public final class Paths {
  private Paths() {}

  public static String groupVersion(Kind kind) {
    return kind.group().isEmpty()
        ? "/api/" + segment(kind.version())
        : "/apis/" + segment(kind.group()) + "/" + segment(kind.version());
  }

  /** The objects of one namespace, or of all if it is "". */
  public static String collection(Resource resource, String namespace) {
    String scope =
        resource.namespaced() && !namespace.isEmpty() ? "/namespaces/" + segment(namespace) : "";
    return groupVersion(resource.kind()) + scope + "/" + resource.plural();
  }

  public static String object(Resource resource, Key key) {
    return collection(resource, key.namespace()) + "/" + segment(key.name());
  }

  private static String segment(String text) {
    // Each would name something else: clients resolve dots, and the server decodes a slash first.
    if (text.isEmpty() || text.equals(".") || text.equals("..") || text.contains("/")) {
      throw new ApiException(404, "NotFound", "nothing can be named \"" + text + "\"", null);
    }
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }
}
