package dev.slipway.aws.kops;

import dev.slipway.aws.spec.Vpc;
import dev.slipway.cluster.spec.Registry;
import dev.slipway.core.text.Prose;
import dev.slipway.core.text.Secret;
import dev.slipway.core.yaml.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Reads where nodes get images and downloads from. */
final class RegistryReader {
  /** Those that the images of Kubernetes and of the add-ons are in. */
  private static final List<String> PUBLIC =
      List.of("docker.io", "gcr.io", "ghcr.io", "public.ecr.aws", "quay.io", "registry.k8s.io");

  private RegistryReader() {}

  /**
   * @param containerds the cluster's settings, and then a group's own
   */
  static Registry read(Field spec, List<Field> containerds, Vpc vpc, Aliases aliases) {
    Field assets = spec.get("assets");
    if (assets.get("fileRepository").isSet()) {
      Unbuilt.lacks(
          assets.get("fileRepository"),
          "Remove it, and set SLIPWAY_MIRROR, which reaches the nodes.");
    }
    Field own = aliases.of("registry.privateRegistry", assets.get("containerRegistry"));
    if (own.isSet()) {
      Unbuilt.translate(
          own,
          "Images are pulled from this registry under their own paths, which kOps would join with dashes.",
          "Copy them there with their paths, as in REGISTRY/cilium/cilium.");
    }
    Map<String, List<String>> mirrors =
        proxied(aliases.of("registry", assets.get("containerProxy")));
    String root = "";
    for (Field containerd : containerds) {
      Table.read("containerd", containerd);
      containerd
          .get("registryMirrors")
          .entries()
          .forEach((host, list) -> mirror(host, list, mirrors, aliases));
      if (containerd.get("root").isSet()) {
        root = aliases.of("registry.containerdDataDir", containerd.get("root")).text();
      }
    }
    return new Registry(
        own.text(),
        "",
        mirrors,
        List.of(),
        Map.of(),
        root,
        false,
        proxy(spec.get("egressProxy"), vpc));
  }

  private static Map<String, List<String>> proxied(Field field) {
    Map<String, List<String>> mirrors = new TreeMap<>();
    String proxy =
        Forms.matching(
                field,
                "[\\w.:-]+(/[\\w./-]*)?",
                "a registry's host with perhaps a path",
                "proxy.example.com/cache")
            .replaceFirst("/+$", "");
    if (!proxy.isEmpty()) {
      PUBLIC.forEach(
          host -> mirrors.put(host, List.of("https://" + proxy.replaceFirst("/", "/v2/"))));
    }
    return mirrors;
  }

  private static void mirror(
      String host, Field list, Map<String, List<String>> mirrors, Aliases aliases) {
    if (host.equals("*")) {
      Unbuilt.translate(
          list,
          "This mirror serves " + Prose.list(PUBLIC) + ", and no other registry.",
          "Name each registry that it is for.");
      PUBLIC.forEach(each -> mirrors.putIfAbsent(each, list.texts()));
      aliases.of("registry", list);
    } else {
      mirrors.put(
          host,
          aliases
              .of(
                  host.equals("docker.io")
                      ? "registry.registryMirrors"
                      : "registry.remoteMirrors." + host,
                  list)
              .texts());
    }
  }

  private static Registry.Proxy proxy(Field egress, Vpc vpc) {
    Field server = egress.get("httpProxy");
    Field excludes = egress.get("excludes");
    int port = server.get("port").port(0);
    Field hostField =
        egress.isSet()
            ? Forms.required(server.get("host"), "proxy.example.com")
            : server.get("host");
    String host =
        Forms.matching(
            hostField, "(https?://)?([^\\s@/]+@)?[\\w.-]+", "a proxy's host", "proxy.example.com");
    if (host.isEmpty()) {
      return Registry.Proxy.NONE;
    }
    Secret url =
        new Secret((host.contains("://") ? "" : "http://") + host + (port == 0 ? "" : ":" + port));
    List<String> direct = new ArrayList<>(List.of(excludes.text().split("[,\\s]+", -1)));
    direct.addAll(List.of("169.254.169.254", vpc.cidr()));
    direct.addAll(vpc.additionalCidrs());
    return new Registry.Proxy(
        url, url, direct.stream().filter(item -> !item.isEmpty()).distinct().toList(), "");
  }
}
