package dev.slipway.localfleet;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.kube.client.Endpoint;
import dev.slipway.kube.config.Kubeconfig;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Clusters of the user's kubeconfig, to be joined under names made from their contexts. */
final class Contexts {
  private static final int LONGEST_NAME = 48;

  private Contexts() {}

  /**
   * The endpoints by cluster name. It connects to nothing.
   *
   * @param taken the names of the local control planes
   * @throws Failure with all that is wrong
   */
  static Map<String, Endpoint> resolve(
      List<String> contexts, List<String> taken, Map<String, String> environment) {
    Map<String, Endpoint> endpoints = new LinkedHashMap<>();
    if (contexts.isEmpty()) {
      return endpoints;
    }
    Kubeconfig kubeconfig = Kubeconfig.fromEnvironment(environment);
    List<Finding> problems = new ArrayList<>();
    for (String context : new LinkedHashSet<>(contexts)) {
      String name = clusterName(context);
      try {
        Endpoint endpoint = kubeconfig.endpoint(context);
        if (name.isEmpty() || taken.contains(name) || endpoints.put(name, endpoint) != null) {
          problems.add(unnameable(context, name));
        }
      } catch (Failure failure) {
        problems.addAll(failure.findings());
      }
    }
    if (!problems.isEmpty()) {
      throw new Failure(problems);
    }
    return endpoints;
  }

  /** Drops an ARN's prefix and a user's name, and makes a DNS label of the rest; or gives "". */
  static String clusterName(String context) {
    String label =
        context
            .replaceFirst("(?s).*[/@]", "")
            .toLowerCase(Locale.ROOT)
            .replaceAll("[^a-z0-9]+", "-");
    return label.substring(Math.max(0, label.length() - LONGEST_NAME)).replaceAll("^-|-$", "");
  }

  private static Finding unnameable(String context, String name) {
    return Finding.error(
        "context-name-unusable",
        context,
        name.isEmpty()
            ? "No cluster name can be made from this context's name."
            : "This context would be joined as " + name + ", and that name is taken.",
        "Leave it out, and choose its name with `slipway fleet join NAME --cluster-context`.");
  }
}
