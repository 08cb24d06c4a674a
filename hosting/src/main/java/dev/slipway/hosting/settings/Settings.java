package dev.slipway.hosting.settings;

import dev.slipway.core.text.Prose;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** All that was chosen for a hub. A later {@code fleet init} changes only what it names. */
public record Settings(
    Images images, int replicas, Map<String, String> nodeSelector, Store store, Exposure exposure) {
  /**
   * Where the programs come from.
   *
   * @param kubernetes a version such as 1.34.3
   * @param etcd a whole name, or a bare tag of the registry's etcd
   * @param pullSecret "" for none
   */
  public record Images(
      String slipway, String registry, String kubernetes, String etcd, String pullSecret) {
    public String of(Part part) {
      return switch (part) {
        case ETCD -> etcd.matches("[\\w.-]+") ? registry + "/etcd:" + etcd : etcd;
        case APISERVER, CONTROLLER_MANAGER ->
            "%s/kube-%s:v%s".formatted(registry, part.label(), kubernetes);
        case CONTROLLERS -> slipway;
      };
    }
  }

  /**
   * Where the data is. It never changes.
   *
   * @param members of the hub's own etcd; 0 with an external one
   * @param storageClass "" for folders on nodes
   * @param nodes the node of each member, where they use folders
   * @param folder on those nodes
   * @param endpoints of an external etcd
   */
  public record Store(
      int members,
      String storageClass,
      String size,
      List<String> nodes,
      String folder,
      List<String> endpoints,
      String prefix) {
    /** What an API server uses unless it is told otherwise. */
    public static final String USUAL_PREFIX = "/registry";

    public boolean external() {
      return !endpoints.isEmpty();
    }

    /** Completes "it keeps its data in". */
    public String words() {
      if (external()) {
        return "an external etcd below " + prefix;
      }
      return "an etcd of %s, on %s of %s"
          .formatted(
              Prose.count(members, "member"),
              size,
              onNodes() ? folder : "the StorageClass " + storageClass);
    }

    public boolean onNodes() {
      return !nodes.isEmpty();
    }
  }

  /**
   * How the API server is reached from outside the host.
   *
   * @param nodePort 0 until the host has chosen one
   * @param addresses URLs that the user has pointed at it
   * @param annotations of its Service
   */
  public record Exposure(
      Route route, int nodePort, List<String> addresses, Map<String, String> annotations) {}

  /** Each also offers those after it. */
  public enum Route {
    LOAD_BALANCER,
    NODE_PORT,
    TUNNEL
  }

  public List<Part> parts() {
    return Stream.of(Part.values()).filter(part -> part != Part.ETCD || !store.external()).toList();
  }

  public Settings withNodePort(int port) {
    return new Settings(
        images,
        replicas,
        nodeSelector,
        store,
        new Exposure(exposure.route, port, exposure.addresses, exposure.annotations));
  }
}
