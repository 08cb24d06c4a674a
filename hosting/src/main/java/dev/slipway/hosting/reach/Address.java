package dev.slipway.hosting.reach;

import dev.slipway.core.json.Json;
import dev.slipway.hosting.host.Rollouts;
import dev.slipway.hosting.settings.Part;
import dev.slipway.hosting.settings.Settings;
import dev.slipway.kube.object.KubeObject;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import okhttp3.HttpUrl;

/** Where the hub's API server may be reachable from outside its host. */
public record Address(Source source, String url) {
  /** Each is one more name in a certificate, and one more try. */
  private static final int NODES = 3;

  /** The better first. */
  public enum Source {
    GIVEN,
    LOAD_BALANCER,
    NODE_PORT
  }

  /** All that the host offers, the best first. None is this machine's own. Pure. */
  public static List<Address> offered(
      Settings.Exposure exposure, KubeObject service, List<KubeObject> nodes, String hostUrl) {
    List<Address> all = new ArrayList<>();
    exposure.addresses().forEach(url -> all.add(new Address(Source.GIVEN, url)));
    Json.items(service.status().at("/loadBalancer/ingress"))
        .map(ingress -> Json.text(ingress.path(ingress.has("hostname") ? "hostname" : "ip")))
        .forEach(name -> all.add(at(Source.LOAD_BALANCER, name, Part.APISERVER.port())));
    long port = Json.number(service.spec().at("/ports/0/nodePort"));
    if (port != 0) {
      // The nodes of the control plane are the last to be replaced.
      List<KubeObject> chosen =
          nodes.stream()
              .filter(Rollouts::isReady)
              .sorted(
                  Comparator.comparing(
                          (KubeObject node) ->
                              !node.labels().containsKey("node-role.kubernetes.io/control-plane"))
                      .thenComparing(KubeObject::name))
              .limit(NODES)
              .toList();
      Stream.of(
              addressesOf(chosen, "ExternalIP"),
              addressesOf(chosen, "InternalIP"),
              Stream.of(hostOf(hostUrl)))
          .flatMap(names -> names)
          .forEach(name -> all.add(at(Source.NODE_PORT, name, port)));
    }
    return all.stream()
        .filter(address -> !address.host().isEmpty() && !isLoopback(address.url))
        .distinct()
        .toList();
  }

  /** As a certificate names it. */
  public String host() {
    return hostOf(url);
  }

  public static boolean isLoopback(String url) {
    return hostOf(url).matches("localhost|127\\.[\\d.]+|::1|0\\.0\\.0\\.0");
  }

  private static String hostOf(String url) {
    HttpUrl parsed = HttpUrl.parse(url);
    return parsed == null ? "" : parsed.host();
  }

  private static Stream<String> addressesOf(List<KubeObject> nodes, String type) {
    return nodes.stream()
        .flatMap(node -> Json.items(node.status().path("addresses")))
        .filter(address -> Json.text(address.path("type")).equals(type))
        .map(address -> Json.text(address.path("address")));
  }

  private static Address at(Source source, String name, long port) {
    return new Address(
        source, "https://" + (name.contains(":") ? "[" + name + "]" : name) + ":" + port);
  }
}
