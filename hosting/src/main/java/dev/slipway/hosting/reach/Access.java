package dev.slipway.hosting.reach;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.json.Json;
import dev.slipway.core.parallel.Together;
import dev.slipway.core.state.AtomicFiles;
import dev.slipway.hosting.host.Host;
import dev.slipway.hosting.host.Turn;
import dev.slipway.hosting.keys.HubKeys;
import dev.slipway.hosting.settings.Part;
import dev.slipway.kube.client.ApiException;
import dev.slipway.kube.client.Call;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.client.Paths;
import dev.slipway.kube.client.Query;
import dev.slipway.kube.config.Kubeconfig;
import dev.slipway.kube.control.Poll;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import dev.slipway.local.Loopback;
import dev.slipway.local.Pki;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Finds a way to the hub that works from where the user sits, and writes its kubeconfig. */
public record Access(Seat seat, Host host) {
  private static final String NAME = "slipway-hub";

  /** For the rules of a node port to follow a pod that has just turned ready. */
  private static final Duration SHORT = Duration.ofSeconds(8);

  /** For the name of a cloud's new load balancer to resolve. */
  private static final Duration LONG = Duration.ofMinutes(4);

  /**
   * A way that has been proved.
   *
   * @param forMembers the address to publish, if the hub has one outside its host
   */
  public record Proved(
      Path kubeconfig,
      String server,
      boolean tunnel,
      Optional<String> forMembers,
      List<Finding> warnings) {
    public KubeClient connect() {
      return new KubeClient(Kubeconfig.read(kubeconfig).endpoint());
    }
  }

  public Turn turn() {
    return new Turn(host, seat.home());
  }

  /** Where the kubeconfig is written. */
  public Path file() {
    return seat.home().resolve("hubs").resolve(host.id() + ".kubeconfig");
  }

  public List<Address> offered() {
    return service().stream()
        .flatMap(
            service ->
                Address.offered(
                    host.hub().settings().exposure(),
                    service,
                    host.client().list(Resource.NODES, Query.ALL),
                    host.client().endpoint().url())
                    .stream())
        .toList();
  }

  /** Tries every address that the host offers, and the tunnel if none answers. */
  public Proved prove(Consumer<String> status) throws IOException, InterruptedException {
    HubKeys keys = running();
    List<Address> offered = offered();
    Map<Address, String> obstacles = obstacles(offered, keys, status);
    Optional<Address> working =
        offered.stream().filter(address -> !obstacles.containsKey(address)).findFirst();
    // An address that the user names may be meant for the members alone.
    Optional<Address> published =
        offered.stream()
            .filter(address -> address.source() == Address.Source.GIVEN)
            .findFirst()
            .or(() -> working)
            .or(() -> offered.stream().findFirst());
    List<Finding> warnings =
        published
            .map(
                address ->
                    Optional.ofNullable(obstacles.get(address))
                        .map(why -> unproved(address, why))
                        .stream()
                        .toList())
            .orElse(List.of(inside()));
    if (working.isEmpty()) {
      status.accept("Opening a tunnel through the host's API server");
      return new Proved(file(), tunnel().server(), true, published.map(Address::url), warnings);
    }
    AtomicFiles.writeText(
        file(), Kubeconfig.render(NAME, keys.administrator(working.get().url(), Pki.LIFETIME)));
    return new Proved(file(), working.get().url(), false, published.map(Address::url), warnings);
  }

  /** The tunnel, whatever else would work. It is proved with the very file that the user gets. */
  public Proved tunnel() throws IOException {
    HubKeys keys = running();
    Optional<Tunnel> last = lastTunnel();
    Tunnel tunnel =
        last.isPresent() && last.get().isPossible()
            ? last.get()
            : new Tunnel(seat, host, Loopback.freePort());
    AtomicFiles.writeText(file(), tunnel.kubeconfig(NAME, keys));
    Proved proved =
        new Proved(file(), Forwarder.urlOf(tunnel.port()), true, Optional.empty(), List.of());
    try (KubeClient hub = proved.connect()) {
      Optional<String> obstacle =
          Poll.holds(SHORT, () -> obstacle(hub).isEmpty()) ? Optional.empty() : obstacle(hub);
      if (obstacle.isPresent()) {
        throw new Failure(
            Finding.error(
                    "tunnel-failed",
                    proved.server(),
                    "The hub does not answer through the host's API server: "
                        + obstacle.get()
                        + ".",
                    "If a certificate has expired, run `slipway fleet renew`. Else see that `kubectl port-forward` works on the host, or give `slipway fleet init` an --address that works from here.")
                .withEvidence(tunnel.launch().lastLines()));
      }
    }
    return proved;
  }

  /** Ends the tunnel, if there is one, and deletes the kubeconfig. */
  public void forget() throws IOException, InterruptedException {
    Optional<Tunnel> last = lastTunnel();
    if (last.isPresent()) {
      last.get().close();
    }
    Files.deleteIfExists(file());
  }

  static Finding stopped(Host host) {
    return Finding.error(
        "hub-not-running",
        host.namespace(),
        "No API server of the hub is ready in " + host.words() + ".",
        "Run `slipway fleet init` with the host's kubeconfig. It starts the hub, or names what is in the way.");
  }

  private HubKeys running() {
    HubKeys keys = host.keys();
    if (Forwarder.readyPod(host, Part.APISERVER).isEmpty()) {
      throw new Failure(stopped(host));
    }
    return keys;
  }

  /** Its port is kept, so that copies of the kubeconfig and the new one share a process. */
  private Optional<Tunnel> lastTunnel() throws IOException {
    return Files.notExists(file())
        ? Optional.empty()
        : Pattern.compile("--port=(\\d{1,5})\\b")
            .matcher(Files.readString(file()))
            .results()
            .findFirst()
            .map(found -> new Tunnel(seat, host, Integer.parseInt(found.group(1))));
  }

  /** Why each address fails, once one of the best kind works or has had its time. */
  private Map<Address, String> obstacles(
      List<Address> offered, HubKeys keys, Consumer<String> status) throws InterruptedException {
    long end = System.nanoTime() + patience(offered).toNanos();
    while (true) {
      Map<Address, String> obstacles = new LinkedHashMap<>();
      Together.<Address, Optional<String>>each(
              offered,
              address -> {
                try (KubeClient hub =
                    new KubeClient(keys.administrator(address.url(), Duration.ofHours(1)))) {
                  return obstacle(hub);
                }
              })
          .orFail()
          .forEach((address, obstacle) -> obstacle.ifPresent(why -> obstacles.put(address, why)));
      if (offered.isEmpty()
          || System.nanoTime() - end > 0
          || offered.stream()
              .anyMatch(
                  it -> it.source() == offered.getFirst().source() && !obstacles.containsKey(it))) {
        return obstacles;
      }
      status.accept("Waiting for an address to answer: " + obstacles.get(offered.getFirst()));
      LockSupport.parkNanos(Duration.ofSeconds(1).toNanos());
    }
  }

  private Duration patience(List<Address> offered) {
    Duration age =
        service()
            .map(
                it ->
                    Duration.between(
                            Instant.parse(Json.text(it.metadata().path("creationTimestamp"))),
                            Instant.now())
                        .abs())
            .orElse(LONG);
    return offered.stream().anyMatch(it -> it.source() == Address.Source.LOAD_BALANCER)
            && age.plus(SHORT).compareTo(LONG) < 0
        ? LONG.minus(age)
        : SHORT;
  }

  private Optional<KubeObject> service() {
    return host.client().get(Resource.SERVICES, Part.APISERVER.key(host.namespace()));
  }

  private static Optional<String> obstacle(KubeClient hub) {
    try {
      hub.call(
          Call.get(Paths.object(Resource.NAMESPACES, Key.of("kube-system")))
              .within(Duration.ofSeconds(10)));
      return Optional.empty();
    } catch (ApiException e) {
      return Optional.of(e.getMessage());
    }
  }

  private static Finding unproved(Address address, String why) {
    return Finding.warning(
        "hub-address-unproved",
        address.url(),
        "Pull members are told this address, which does not work from here: " + why + ".",
        "If members cannot reach it either, open the way, or run `slipway fleet init` with an --address that they can. `slipway fleet register` proves it from each.");
  }

  private static Finding inside() {
    return Finding.warning(
        "hub-has-no-address",
        "hub",
        "The hub has no address outside its host, so it can push to members, but none can pull from it.",
        "For pull members, run `slipway fleet init` with --expose node-port, --expose load-balancer or --address.");
  }
}
