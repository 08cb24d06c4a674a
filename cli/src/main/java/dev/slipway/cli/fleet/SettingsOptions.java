package dev.slipway.cli.fleet;

import dev.slipway.hosting.reach.Address;
import dev.slipway.hosting.reach.EtcdFiles;
import dev.slipway.hosting.settings.ProxyVariables;
import dev.slipway.hosting.settings.Settings;
import dev.slipway.hosting.settings.Wishes;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** The options that describe a hub on Kubernetes, as a mixin. What is left out stays as it is. */
final class SettingsOptions {
  @Option(
      names = "--image",
      paramLabel = "REF",
      converter = Words.Image.class,
      description = "Slipway's image, from `slipway image push`. Needed the first time.")
  String image = "";

  @Option(
      names = "--registry",
      paramLabel = "PREFIX",
      converter = Words.Image.class,
      description = "Where the images of Kubernetes and etcd are. Default: registry.k8s.io.")
  String registry = "";

  @Option(
      names = "--kubernetes-version",
      paramLabel = "VERSION",
      converter = Words.Version.class,
      description = "The version of the hub's own API server.")
  String kubernetes = "";

  @Option(
      names = "--etcd-image",
      paramLabel = "REF",
      converter = Words.Image.class,
      description = "etcd 3.5 or later: a whole name, or a tag of etcd in --registry.")
  String etcdImage = "";

  @Option(
      names = "--image-pull-secret",
      paramLabel = "NAME",
      description = "A registry's login, as a Secret in the hub's namespace.")
  String pullSecret = "";

  @Option(
      names = "--replicas",
      paramLabel = "N",
      description = "How many API servers, and how many controllers. Default: 2.")
  @Nullable Integer replicas;

  @Option(
      names = "--node-selector",
      paramLabel = "KEY=VALUE",
      description = "A label that the pods' nodes must have. May be repeated; KEY= takes it away.")
  Map<String, String> nodeSelector = new TreeMap<>();

  @Option(
      names = "--etcd-members",
      paramLabel = "N",
      description = "The size of the hub's own etcd: 1 (the default) or 3.")
  @Nullable Integer members;

  @Option(
      names = "--storage-class",
      paramLabel = "NAME",
      description = "The class of etcd's volumes. Default: the host's default.")
  String storageClass = "";

  @Option(
      names = "--storage-size",
      paramLabel = "SIZE",
      converter = Words.Size.class,
      description = "The size of each of etcd's volumes. Default: 10Gi.")
  String size = "";

  @Option(
      names = "--storage-path",
      paramLabel = "FOLDER",
      converter = Words.Folder.class,
      description =
          "Keep the data in this folder of a node. Default where there is no StorageClass: /var/lib/slipway-hub.")
  String folder = "";

  @Option(
      names = "--etcd-endpoint",
      paramLabel = "URL",
      split = ",",
      converter = Words.Server.class,
      description = "Use an external etcd. May be repeated.")
  List<String> endpoints = new ArrayList<>();

  @Option(
      names = "--etcd-prefix",
      paramLabel = "PATH",
      converter = Words.Folder.class,
      description =
          "The hub's keys in the external etcd. Default: a path of its own below /slipway.")
  String prefix = "";

  @Option(names = "--etcd-ca", paramLabel = "FILE", description = "The external etcd's CA.")
  @Nullable Path etcdAuthority;

  @Option(
      names = "--etcd-cert",
      paramLabel = "FILE",
      description = "A client certificate for the external etcd.")
  @Nullable Path etcdCertificate;

  @Option(names = "--etcd-key", paramLabel = "FILE", description = "The key of --etcd-cert.")
  @Nullable Path etcdKey;

  @Option(
      names = "--expose",
      paramLabel = "HOW",
      converter = Words.Route.class,
      description = "load-balancer, node-port or tunnel. Default: the first that the host has.")
  String route = "";

  @Option(
      names = "--node-port",
      paramLabel = "PORT",
      description = "The hub's port on the nodes. Default: the host chooses.")
  @Nullable Integer nodePort;

  @Option(
      names = "--address",
      paramLabel = "HOST[:PORT]",
      converter = Words.Server.class,
      description =
          "An address that you point at the hub. Members are told the first. May be repeated.")
  List<String> addresses = new ArrayList<>();

  @Option(
      names = "--service-annotation",
      paramLabel = "KEY=VALUE",
      description = "An annotation for the load balancer. May be repeated; KEY= takes it away.")
  Map<String, String> annotations = new TreeMap<>();

  @Option(
      names = "--proxy",
      paramLabel = "WHICH",
      converter = Words.Proxy.class,
      description =
          "environment: the controllers call members by this shell's HTTPS_PROXY and NO_PROXY. Or none, the default.")
  String proxy = "";

  /** Throws what the function makes of a contradiction. */
  Wishes wishes(Map<String, String> environment, Function<String, ParameterException> wrong) {
    Stream.concat(outOfRange(), contradictions())
        .findFirst()
        .ifPresent(
            why -> {
              throw wrong.apply(why);
            });
    return new Wishes(
        new Settings.Images(image, registry, kubernetes.replace("v", ""), etcdImage, pullSecret),
        Objects.requireNonNullElse(replicas, 0),
        nodeSelector,
        new Wishes.Etcd(
            Objects.requireNonNullElse(members, 0), storageClass, size, folder, endpoints, prefix),
        route,
        Objects.requireNonNullElse(nodePort, 0),
        addresses,
        annotations,
        etcdFiles(),
        switch (proxy) {
          case "environment" -> Optional.of(ProxyVariables.from(environment));
          case "none" -> Optional.of(Map.of());
          default -> Optional.empty();
        });
  }

  private Stream<String> outOfRange() {
    return Stream.of(
            when(
                replicas != null && (replicas < 1 || replicas > 9),
                "--replicas takes a number from 1 to 9"),
            when(members != null && members != 1 && members != 3, "--etcd-members takes 1 or 3"),
            when(
                nodePort != null && (nodePort < 1 || nodePort > 65_535),
                "--node-port takes a number from 1 to 65535"),
            when(
                Stream.concat(addresses.stream(), endpoints.stream()).anyMatch(Address::isLoopback),
                "A loopback address means something else to each pod and member"))
        .flatMap(Optional::stream);
  }

  private Stream<String> contradictions() {
    long files =
        Stream.of(etcdAuthority, etcdCertificate, etcdKey).filter(Objects::nonNull).count();
    return Stream.of(
            when(
                !storageClass.isEmpty() && !folder.isEmpty(),
                "Give --storage-class or --storage-path, not both"),
            when(
                !endpoints.isEmpty()
                    && (members != null || !(storageClass + size + folder).isEmpty()),
                "An external etcd takes neither --etcd-members nor options for storage"),
            when(
                !prefix.isEmpty() && endpoints.isEmpty(),
                "Option '--etcd-prefix' needs '--etcd-endpoint'"),
            when(files == 1 || files == 2, "Give --etcd-ca, --etcd-cert and --etcd-key together"),
            when(route.equals("tunnel") && nodePort != null, "--expose tunnel opens no node port"))
        .flatMap(Optional::stream);
  }

  private static Optional<String> when(boolean wrong, String why) {
    return wrong ? Optional.of(why) : Optional.empty();
  }

  private Map<String, String> etcdFiles() {
    if (etcdAuthority == null || etcdCertificate == null || etcdKey == null) {
      return Map.of();
    }
    return EtcdFiles.read(etcdAuthority, etcdCertificate, etcdKey);
  }
}
