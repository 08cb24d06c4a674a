package dev.slipway.kube.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slipway.kube.object.Resource;
import java.net.URLEncoder;

/** Which objects to list or watch. Strings are "" where they do not narrow. */
public record Query(String namespace, String labelSelector, String fieldSelector) {
  public static final Query ALL = new Query("", "", "");

  public static Query in(String namespace) {
    return new Query(namespace, "", "");
  }

  public Query labelled(String selector) {
    return new Query(namespace, selector, fieldSelector);
  }

  public Query where(String selector) {
    return new Query(namespace, labelSelector, selector);
  }

  /** The collection's path, with the selectors after the given parameters. */
  String path(Resource resource, String parameters) {
    return Paths.collection(resource, namespace)
        + "?"
        + parameters
        + parameter("labelSelector", labelSelector)
        + parameter("fieldSelector", fieldSelector);
  }

  static String parameter(String name, String value) {
    return value.isEmpty() ? "" : "&" + name + "=" + URLEncoder.encode(value, UTF_8);
  }
}
