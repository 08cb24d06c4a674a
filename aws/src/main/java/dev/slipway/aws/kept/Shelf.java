package dev.slipway.aws.kept;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slipway.aws.kops.KopsKind;
import dev.slipway.aws.spec.Layout;
import dev.slipway.aws.store.Store;
import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.state.Format;
import dev.slipway.core.text.Prose;
import dev.slipway.core.yaml.Words;
import dev.slipway.core.yaml.Yaml;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Keeps each cluster's manifests in one object, which is written only if nobody else has since it
 * was read.
 */
public record Shelf(Store store) {
  /**
   * As stored. The manifests are one text, since JSON as this program writes it drops what is
   * empty.
   */
  record Entry(String manifests, List<String> accepted) {}

  private static final Format<Entry> FORMAT = Format.of("kops-manifests", Entry.class);

  /** The clusters' names, sorted. */
  public List<String> names() {
    return store.list(Layout.CLUSTERS).stream()
        .flatMap(
            key ->
                Stream.of(key.substring(Layout.CLUSTERS.length()).replaceFirst("/.*", ""))
                    .filter(name -> key.equals(new Layout(name).manifests())))
        .sorted()
        .toList();
  }

  public Optional<Kept> find(String name) {
    String key = key(name);
    String place = store.url().locate(key);
    return store
        .get(key)
        .map(
            stored -> {
              Entry entry = FORMAT.decode(stored.text().getBytes(UTF_8), place);
              List<Manifest> manifests =
                  Yaml.read(place, entry.manifests()).stream()
                      .filter(document -> document.root().isObject())
                      .map(Manifest::of)
                      .toList();
              if (manifests.stream()
                  .noneMatch(
                      manifest ->
                          manifest.kind() == KopsKind.CLUSTER && manifest.name().equals(name))) {
                throw new Failure(
                    Finding.error(
                        "state-damaged",
                        place,
                        place + " is damaged: it has no Cluster of that name.",
                        "Repair it or restore it from a backup. It has been left as it is."));
              }
              return new Kept(name, manifests, new TreeSet<>(entry.accepted()), stored.version());
            });
  }

  public Kept get(String name) {
    return find(name).orElseThrow(() -> new Failure(absent(name)));
  }

  /** Fails if kOps itself keeps a cluster of this name here. */
  public void refuseKops(String name) {
    if (store.get(new Layout(name).kopsRoot() + "config").isPresent()) {
      throw new Failure(
          Finding.error(
              "kops-cluster",
              name,
              "kOps itself keeps a cluster of this name in the store, and Slipway does not take one over.",
              "Use kOps for it. To build its like, print it with kOps's `get -o yaml`, give it another name, and run `create -f` here."));
    }
  }

  /** Fails with {@code manifests-changed} if the stored ones are no longer those that were read. */
  public Kept put(Kept kept) {
    String key = key(kept.name());
    String text =
        new String(
            FORMAT.encode(
                new Entry(
                    Manifest.yaml(kept.manifests()), kept.accepted().stream().sorted().toList())),
            UTF_8);
    String version =
        (kept.version().isEmpty()
                ? store.create(key, text)
                : store.replace(key, kept.version(), text))
            .orElseThrow(
                () ->
                    new Failure(
                        Finding.error(
                            "manifests-changed",
                            kept.name(),
                            "Somebody else changed the cluster's manifests meanwhile, so nothing was written.",
                            "Look at them with `kops get all -o yaml`, and make the change again.")));
    return new Kept(kept.name(), kept.manifests(), kept.accepted(), version);
  }

  public void remove(Kept kept) {
    store.delete(key(kept.name()), kept.version());
  }

  private Finding absent(String name) {
    refuseKops(name);
    return Finding.error(
        "cluster-not-found",
        name,
        "%s has no manifests of this cluster.".formatted(store.url()),
        Words.didYouMean(name, names())
            + "`kops get clusters` lists those that it has, and `kops create -f FILE` adds one.");
  }

  private static String key(String name) {
    if (!name.matches("[a-z0-9]([a-z0-9.-]{0,251}[a-z0-9])?")) {
      throw new Failure(
          Finding.error(
              "cluster-name-invalid",
              "the cluster's name",
              Prose.quote(name) + " cannot be a cluster's name.",
              "Use lower-case letters, digits, '-' and '.'."));
    }
    return new Layout(name).manifests();
  }
}
