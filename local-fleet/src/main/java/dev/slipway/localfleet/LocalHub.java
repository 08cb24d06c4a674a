package dev.slipway.localfleet;

import dev.slipway.core.plan.Diagnoser;
import dev.slipway.core.plan.Plan;
import dev.slipway.core.plan.Progress;
import dev.slipway.core.plan.Step;
import dev.slipway.core.state.Folders;
import dev.slipway.local.Binaries;
import dev.slipway.local.Component;
import dev.slipway.local.ControlPlane;
import dev.slipway.local.Launch;
import dev.slipway.local.Loopback;
import dev.slipway.local.Ports;
import dev.slipway.local.Role;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The local fleet's hub, for those who copy it or put another in its place. */
public final class LocalHub {
  /** Gives a hub that is still a draft its data. */
  public interface Content {
    /** Before its etcd starts: its keys, and whatever that etcd must find. */
    void prepare(ControlPlane draft) throws IOException;

    /** While its etcd runs. */
    void fill(ControlPlane draft);
  }

  private static final String DRAFT = FleetFolder.HUB + ".draft";
  private static final String ASIDE = ".before-";

  private final FleetFolder folder;
  private final Map<String, String> environment;

  LocalHub(FleetFolder folder, Map<String, String> environment) {
    this.folder = folder;
    this.environment = environment;
  }

  /** Empty before the first {@code up}. */
  public Optional<ControlPlane> plane() {
    return folder.shape().map(folder::hub).filter(hub -> Files.exists(hub.kubeconfig()));
  }

  /** The id of the place that it has moved to. */
  public Optional<String> movedTo() {
    return folder.moved().map(Moved::place);
  }

  /** A new name beside a folder, for what it held until now. */
  public static Path asideOf(Path folder) {
    String now = Instant.now().toString().replaceAll("[-:]", "");
    return folder.resolveSibling(folder.getFileName() + ASIDE + now);
  }

  /**
   * Stops it for good, and keeps its data. The members keep running.
   *
   * @param to completes "it has moved to"
   */
  public void retire(String place, String to) throws IOException, InterruptedException {
    try (var _ = folder.lock("slipway fleet restore")) {
      folder.save(new Moved(place, to));
      stop();
    }
  }

  /** Builds a hub beside this one, and only then puts it in its place. It is left stopped. */
  public void replace(Content content, Consumer<String> notes)
      throws IOException, InterruptedException {
    try (var _ = folder.lock("slipway fleet restore")) {
      finishReplacing();
      Shape shape =
          folder
              .shape()
              .orElseGet(
                  () ->
                      Shape.first(
                          new UpRequest(OptionalInt.of(0), false, List.of()), Loopback::freePort));
      Binaries binaries = Up.binariesOf(shape, environment, notes);
      ControlPlane draft =
          new ControlPlane(
              "draft",
              Role.HUB,
              folder.path().resolve(DRAFT),
              new Ports(Loopback.freePort(), shape.hub().apiserver()));
      build(draft, binaries, content);
      stop();
      folder.save(shape.withBinaries(binaries));
      Path place = folder.hub(shape).folder();
      if (Files.exists(place)) {
        Path aside = asideOf(place);
        Files.move(place, aside, StandardCopyOption.ATOMIC_MOVE);
        notes.accept("What the hub held until now is kept in " + aside + ".");
      }
      Files.move(draft.folder(), place, StandardCopyOption.ATOMIC_MOVE);
    }
  }

  /** For a restore that was killed between its two renames, after which `up` would make new CAs. */
  void finishReplacing() throws IOException {
    Path place = folder.path().resolve(FleetFolder.HUB);
    Path draft = folder.path().resolve(DRAFT);
    if (Files.notExists(place) && Files.exists(draft)) {
      try (Stream<Path> all = Files.list(folder.path())) {
        // Only a whole draft makes its predecessor step aside.
        if (all.anyMatch(it -> it.getFileName().toString().startsWith(FleetFolder.HUB + ASIDE))) {
          Files.move(draft, place, StandardCopyOption.ATOMIC_MOVE);
        }
      }
    }
  }

  private void build(ControlPlane draft, Binaries binaries, Content content)
      throws IOException, InterruptedException {
    Launch etcd = draft.launch(Component.ETCD, binaries);
    folder.daemons().stop(etcd.name(), Duration.ZERO);
    remove(draft.folder());
    content.prepare(draft);
    draft.prepare();
    try {
      Step start =
          new Supervisor(folder.daemons())
              .step(FleetFolder.HUB, etcd, true, Supervisor.until(draft.readiness(Component.ETCD)));
      Plan.of(List.of(start)).run(Progress.SILENT, Diagnoser.NONE).throwIfFailed();
      content.fill(draft);
    } finally {
      folder.daemons().stop(etcd.name(), Down.graceOf(etcd.name()));
    }
  }

  private void stop() throws IOException, InterruptedException {
    Set<String> own =
        folder.daemons().running().keySet().stream()
            .filter(name -> name.startsWith(FleetFolder.HUB + "-"))
            .collect(Collectors.toCollection(TreeSet::new));
    Down.plan(folder.daemons(), own).run(Progress.SILENT, Diagnoser.NONE).throwIfFailed();
  }

  private static void remove(Path tree) {
    if (Files.exists(tree)) {
      Folders.remove(tree);
    }
  }
}
