package dev.slipway.hosting.objects;

import dev.slipway.hosting.keys.Certificates;
import dev.slipway.hosting.settings.HubRecord;
import dev.slipway.hosting.settings.Part;
import dev.slipway.hosting.settings.Settings;
import dev.slipway.local.Component;
import dev.slipway.local.ControlPlane;
import dev.slipway.local.Leaf;
import dev.slipway.local.Pki;
import dev.slipway.local.Ports;
import dev.slipway.local.Role;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** How each part is started: as the local hub's is, but for the addresses. */
record Commands(HubRecord hub, String namespace) {
  /** Laid out as a local control plane's folder, so that the same flags hold. */
  static final String FILES = "/etc/slipway";

  static final String VOLUME = "/var/lib/etcd";
  static final String DATA = VOLUME + "/data";
  static final int PEER_PORT = 2380;
  static final int HEALTH_PORT = 2381;

  private static final ControlPlane LOCAL =
      new ControlPlane(
          "hub", Role.HUB, Path.of(FILES), new Ports(Part.ETCD.port(), Part.APISERVER.port()));

  /** The arguments of the image's entry point for the controllers, else the whole command. */
  List<String> of(Part part) {
    return switch (part) {
      case ETCD -> etcd();
      case APISERVER ->
          local(
              Component.APISERVER,
              "--bind-address=0.0.0.0",
              "--etcd-servers=" + endpoints(),
              "--etcd-prefix=" + hub.settings().store().prefix(),
              // It serves on until the Service has dropped it, and then lets its watchers go.
              "--shutdown-delay-duration=5s",
              "--shutdown-send-retry-after=true");
      case CONTROLLER_MANAGER ->
          local(Component.CONTROLLER_MANAGER, "--flex-volume-plugin-dir=/tmp/volume-plugins");
      case CONTROLLERS ->
          List.of(
              "fleet",
              "serve",
              "--kubeconfig=" + FILES + "/" + Certificates.CONTROLLERS + ".kubeconfig",
              "--identity=" + FILES + "/pki/" + Certificates.GATEWAY,
              "--host=" + Part.CONTROLLERS.host(namespace),
              "--port=" + Part.CONTROLLERS.port(),
              "--replica=$(POD_NAME)");
    };
  }

  /** The files that its flags name, below {@link #FILES}. A pod gets no others. */
  List<Path> filesOf(Part part) {
    return of(part).stream()
        .filter(flag -> flag.contains("=" + FILES + "/"))
        .map(flag -> Path.of(flag.split("=" + FILES + "/", 2)[1]))
        .distinct()
        .sorted()
        .toList();
  }

  /** The arguments of what runs before a member of etcd. It reads only files that etcd does. */
  List<String> rejoin() {
    return List.of(
        "fleet",
        "rejoin",
        DATA,
        "--peer-url=" + url("$(POD_NAME)", PEER_PORT),
        "--endpoints=" + endpoints(),
        "--ca=" + FILES + "/pki/" + Pki.Authority.ETCD.certificateName(),
        "--identity=" + LOCAL.pki().leafFile(Leaf.ETCD_CLIENT.stem()));
  }

  private String endpoints() {
    Settings.Store store = hub.settings().store();
    return String.join(
        ",",
        store.external()
            ? store.endpoints()
            : members().map(name -> url(name, Part.ETCD.port())).toList());
  }

  private List<String> etcd() {
    String client = LOCAL.pki().leafFile(Leaf.ETCD_CLIENT.stem()).toString();
    return local(
        Component.ETCD,
        "--name=$(POD_NAME)",
        "--data-dir=" + DATA,
        "--listen-client-urls=https://0.0.0.0:" + Part.ETCD.port(),
        "--advertise-client-urls=" + url("$(POD_NAME)", Part.ETCD.port()),
        "--listen-peer-urls=https://0.0.0.0:" + PEER_PORT,
        "--initial-advertise-peer-urls=" + url("$(POD_NAME)", PEER_PORT),
        "--initial-cluster="
            + members()
                .map(name -> name + "=" + url(name, PEER_PORT))
                .collect(Collectors.joining(",")),
        "--initial-cluster-state=" + (hub.rejoins() ? "existing" : "new"),
        "--listen-metrics-urls=http://0.0.0.0:" + HEALTH_PORT,
        // Of a certificate with names, etcd would look the caller's address up in a DNS that lags.
        "--peer-client-cert-file=" + client,
        "--peer-client-key-file=" + client,
        "--log-level=warn");
  }

  private Stream<String> members() {
    return IntStream.range(0, hub.settings().store().members())
        .mapToObj(number -> Part.ETCD.key(namespace).name() + "-" + number);
  }

  private String url(String member, int port) {
    return "https://" + member + "." + Part.ETCD.host(namespace) + ":" + port;
  }

  private static List<String> local(Component component, String... changed) {
    Map<String, String> flags = new LinkedHashMap<>();
    Stream.concat(LOCAL.flags(component).stream(), Stream.of(changed))
        .forEach(flag -> flags.put(flag.split("=", 2)[0], flag));
    return Stream.concat(Stream.of(component.program()), flags.values().stream()).toList();
  }
}
