package dev.slipway.cluster.recipe;

import dev.slipway.cluster.blueprint.Addresses;
import dev.slipway.cluster.spec.ClusterSpec;
import dev.slipway.cluster.spec.Registry;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** How programs on a host reach the outside: the HTTP proxies, as environment variables. */
final class Egress {
  private Egress() {}

  /** Empty without a proxy. The values may hold passwords. */
  static Map<String, String> variables(ClusterSpec spec) {
    Registry.Proxy proxy = spec.registry().proxy();
    Map<String, String> upper = new TreeMap<>();
    if (proxy.http().isSet()) {
      upper.put("HTTP_PROXY", proxy.http().reveal());
    }
    if (proxy.https().isSet()) {
      upper.put("HTTPS_PROXY", proxy.https().reveal());
    }
    if (!upper.isEmpty()) {
      upper.put("NO_PROXY", String.join(",", new Addresses(spec).noProxy()));
    }
    Map<String, String> both = new TreeMap<>(upper);
    upper.forEach((name, value) -> both.put(name.toLowerCase(Locale.ROOT), value));
    return both;
  }

  static String exports(ClusterSpec spec) {
    return exports(variables(spec));
  }

  static String exports(Map<String, String> variables) {
    return variables.entrySet().stream()
        .map(it -> "export " + it.getKey() + "=" + Sh.bind(it.getValue()))
        .collect(Collectors.joining("\n"));
  }
}
