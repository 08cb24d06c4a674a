package dev.slipway.localfleet;

import dev.slipway.core.state.FolderStore;
import dev.slipway.core.state.StateStore;
import dev.slipway.local.ControlPlane;
import dev.slipway.local.Role;
import dev.slipway.local.daemon.Daemons;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The local fleet's files, below SLIPWAY_HOME. */
final class FleetFolder {
  static final String HUB = "hub";

  private static final String TOP = "local-fleet";
  private static final String PURGED = "local-fleet.purged";
  private static final String SHAPE = TOP + "/fleet.json";

  private static final String MOVED = TOP + "/" + HUB + "/moved.json";

  private final FolderStore store;

  FleetFolder(Path home) {
    store = new FolderStore(home);
  }

  Path path() {
    return store.path(TOP);
  }

  StateStore.Lock lock(String command) {
    return store.lock(TOP, command);
  }

  Optional<Shape> shape() {
    return store.load(SHAPE, Shape.FORMAT);
  }

  void save(Shape shape) {
    store.save(SHAPE, Shape.FORMAT, shape);
  }

  synchronized void update(UnaryOperator<Shape> change) {
    Shape stored = shape().orElseThrow();
    Shape changed = change.apply(stored);
    if (!changed.equals(stored)) {
      save(changed);
    }
  }

  Daemons daemons() {
    return new Daemons(path().resolve("processes"));
  }

  Path hubKubeconfig() {
    return ControlPlane.kubeconfigIn(path().resolve(HUB));
  }

  ControlPlane hub(Shape shape) {
    return new ControlPlane(HUB, Role.HUB, path().resolve(HUB), shape.hub());
  }

  ControlPlane member(Shape shape, Shape.Member member) {
    Role role = shape.bare() ? Role.BARE : Role.MEMBER;
    return new ControlPlane(member.name(), role, path().resolve(member.name()), member.ports());
  }

  /** The hub, then the members. */
  List<ControlPlane> planes(Shape shape) {
    return Stream.concat(
            Stream.of(hub(shape)), shape.members().stream().map(it -> member(shape, it)))
        .toList();
  }

  /** Empty unless the hub was restored elsewhere. */
  Optional<Moved> moved() {
    return store.load(MOVED, Moved.FORMAT);
  }

  void save(Moved moved) {
    store.save(MOVED, Moved.FORMAT, moved);
  }

  /** Moves the data aside first, so that a later member of that name finds none of it. */
  void purge(String member) throws IOException {
    store.delete(PURGED);
    if (Files.exists(path().resolve(member))) {
      Files.move(path().resolve(member), store.path(PURGED), StandardCopyOption.ATOMIC_MOVE);
      store.delete(PURGED);
    }
  }

  /** Moves the data aside first, so that an interrupted purge leaves no half of a fleet. */
  void purge() throws IOException {
    store.delete(PURGED);
    if (Files.exists(path())) {
      Files.move(path(), store.path(PURGED), StandardCopyOption.ATOMIC_MOVE);
      store.delete(PURGED);
    }
  }
}
