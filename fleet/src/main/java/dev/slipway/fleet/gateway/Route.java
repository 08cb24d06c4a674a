package dev.slipway.fleet.gateway;

import dev.slipway.fleet.api.FleetResources;
import dev.slipway.kube.client.Paths;
import dev.slipway.kube.object.Key;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a request's path names. The path that is called with the gateway's own rights is built from
 * these parts, never copied, so no request reaches anything but the stored clusters.
 *
 * @param name "" for the collection
 */
record Route(String name, boolean status) {
  private static final Pattern PATH =
      Pattern.compile(
          Pattern.quote(Paths.collection(FleetResources.CLUSTERS, ""))
              + "(?:/(?<name>[^/]+)(?<below>/.+?)?)?/?");
  private static final Pattern NAME = Pattern.compile("[a-z0-9][-a-z0-9.]*");

  /** From a path that is still encoded. */
  static Route of(String rawPath) {
    Matcher path = PATH.matcher(rawPath);
    if (!path.matches()) {
      throw unknown();
    }
    String name = Objects.toString(path.group("name"), "");
    String below = Objects.toString(path.group("below"), "");
    if (below.equals("/proxy") || below.startsWith("/proxy/")) {
      throw new Refusal(
          501,
          "NotImplemented",
          "this hub does not serve clusters/proxy: call the cluster with a kubeconfig of its own");
    }
    if (!below.isEmpty() && !below.equals("/status")) {
      throw unknown();
    }
    if (!name.isEmpty() && !NAME.matcher(name).matches()) {
      throw new Refusal(
          404,
          "NotFound",
          "no cluster can be named \""
              + name
              + "\": names have lower-case letters, digits and dashes");
    }
    return new Route(name, !below.isEmpty());
  }

  String storedPath() {
    return name.isEmpty()
        ? Paths.collection(FleetResources.MEMBERS, "")
        : Paths.object(FleetResources.MEMBERS, Key.of(name)) + (status ? "/status" : "");
  }

  private static Refusal unknown() {
    return new Refusal(404, "NotFound", "the server could not find the requested resource");
  }
}
