package dev.slipway.fleetfile.site;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slipway.core.finding.Finding;
import dev.slipway.core.state.FolderStore;
import dev.slipway.core.state.Format;
import dev.slipway.core.state.StateStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** Where each Fleet's hub was when it was last applied from this machine. No plan rests on it. */
public record KnownFleets(FolderStore home) {
  static final Format<Bookmark> FORMAT = Format.of("fleet-bookmark", Bookmark.class);

  /**
   * One hub.
   *
   * @param kubeconfig a path; "" for a hub that somebody else keeps
   */
  public record Bookmark(String place, String kubeconfig) {}

  public Optional<Bookmark> find(String fleet) {
    return fleet.matches("\\w[\\w.-]*")
        ? home.load(key(fleet, "hub.json"), FORMAT)
        : Optional.empty();
  }

  /** Empty once the hub is gone. */
  public Optional<Path> kubeconfig(String fleet) {
    return find(fleet).map(it -> Path.of(it.kubeconfig())).filter(Files::isRegularFile);
  }

  public void save(String fleet, HubSite site) {
    Bookmark bookmark =
        new Bookmark(
            site.identity().orElse(site.place()),
            site.kubeconfig().map(file -> file.toAbsolutePath().toString()).orElse(""));
    if (find(fleet).filter(bookmark::equals).isEmpty()) {
      home.save(key(fleet, "hub.json"), FORMAT, bookmark);
    }
  }

  /** A file, since a tunnel to the hub reads it long after this command. */
  public Path saveHostKubeconfig(String fleet, String text) {
    home.write(key(fleet, "host.kubeconfig"), text.getBytes(UTF_8));
    return home.path(key(fleet, "host.kubeconfig"));
  }

  /** A second hub would work against the first on every member. */
  public Optional<Finding> moved(String fleet, HubSite site) {
    Optional<String> now = site.identity();
    return find(fleet)
        .filter(
            it ->
                !it.place().equals(now.orElse(it.place()))
                    && (it.kubeconfig().isEmpty() || kubeconfig(fleet).isPresent()))
        .map(
            was ->
                Finding.error(
                        "hub-moved",
                        "hub",
                        "The hub of %s was last in %s, and the Fleet now says %s. Nothing would stop the earlier one."
                            .formatted(fleet, was.place(), now.orElseThrow()),
                        "Put the place back, or first move the hub with `slipway fleet backup` and `slipway fleet restore`.")
                    .asJudgement());
  }

  public void forget(String fleet) {
    home.delete("fleets/" + fleet);
  }

  public StateStore.Lock lock(String fleet, String purpose) {
    return home.lock("fleet-" + fleet, purpose);
  }

  private static String key(String fleet, String file) {
    return "fleets/" + fleet + "/" + file;
  }
}
