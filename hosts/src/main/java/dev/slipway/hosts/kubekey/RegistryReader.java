package dev.slipway.hosts.kubekey;

import dev.slipway.cluster.spec.Registry;
import dev.slipway.core.text.Secret;
import dev.slipway.core.yaml.Field;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads {@code registry}. */
final class RegistryReader {
  private final Secrets secrets;
  private final LocalFiles files;

  RegistryReader(Secrets secrets, LocalFiles files) {
    this.secrets = secrets;
    this.files = files;
  }

  Registry read(Field registry, boolean china, Registry.Proxy proxy) {
    reportUnbuilt(registry);
    Map<String, Registry.Auth> auths = new LinkedHashMap<>();
    registry.get("auths").entries().forEach((host, auth) -> readAuth(host, auth, auths));
    return new Registry(
        registry.get("privateRegistry").text().replaceFirst("/$", ""),
        registry.get("namespaceOverride").text(),
        mirrors(registry),
        registry.get("insecureRegistries").texts(),
        auths,
        registry.get("containerdDataDir").text(),
        china,
        proxy);
  }

  private static Map<String, List<String>> mirrors(Field registry) {
    Map<String, List<String>> mirrors = new LinkedHashMap<>();
    mirrors.put("docker.io", registry.get("registryMirrors").texts());
    registry
        .get("remoteMirrors")
        .entries()
        .forEach(
            (host, mirror) ->
                mirrors.merge(
                    host,
                    mirror.get("endpoint").texts(),
                    (first, second) -> Stream.concat(first.stream(), second.stream()).toList()));
    mirrors.values().removeIf(List::isEmpty);
    return mirrors;
  }

  private void readAuth(String host, Field auth, Map<String, Registry.Auth> auths) {
    Field folder = auth.get("certsPath");
    List<Path> inFolder = files.list(folder);
    // The folder is laid out as for Docker: CAs in *.crt, the client's pair in *.cert and *.key.
    Registry.Auth read =
        new Registry.Auth(
            LoginReader.word(auth.get("username")),
            secrets.read(auth.get("password")),
            auth.get("skipTLSVerify").isTrue(),
            auth.get("plainHTTP").isTrue(),
            pem(auth.get("caFile"), folder, ending(inFolder, ".crt")),
            pem(auth.get("certFile"), folder, ending(inFolder, ".cert").limit(1)),
            new Secret(pem(auth.get("keyFile"), folder, keysOfCertificates(inFolder).limit(1))));
    if (auth.node().isObject()) {
      auths.put(host, read);
    }
  }

  private String pem(Field file, Field folder, Stream<Path> found) {
    return file.isSet()
        ? files.pem(file)
        : found.map(path -> files.pem(folder, path)).collect(Collectors.joining("\n"));
  }

  private static Stream<Path> ending(List<Path> paths, String ending) {
    return paths.stream().filter(path -> path.toString().endsWith(ending));
  }

  /** A key without a certificate of its name, such as the CA's, must not go to the hosts. */
  private static Stream<Path> keysOfCertificates(List<Path> paths) {
    return ending(paths, ".cert")
        .map(path -> Path.of(path.toString().replaceFirst("\\.cert$", ".key")));
  }

  private static void reportUnbuilt(Field registry) {
    String noRegistry = "Slipway installs no registry";
    String noDocker = "Slipway installs no Docker";
    Unbuilt.warn(registry.get("type"), noRegistry);
    Unbuilt.warnUnless(registry.get("registryDataDir"), "/mnt/registry", noRegistry);
    Unbuilt.warn(registry.get("bridgeIP"), noDocker);
    Unbuilt.warnUnless(
        registry.get("dockerDataDir"),
        "/var/lib/docker",
        noDocker + "; images go to registry.containerdDataDir");
    Unbuilt.lacks(
        registry.get("namespaceRewrite"),
        "namespace-rewrite",
        "rules that rewrite the namespaces of images",
        "Use registry.namespaceOverride, or a path in registry.privateRegistry.");
  }
}
