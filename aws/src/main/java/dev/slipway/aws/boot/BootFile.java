package dev.slipway.aws.boot;

import dev.slipway.cluster.recipe.Sh;
import dev.slipway.cluster.spec.Version;
import dev.slipway.core.text.Sha256;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The script that makes an instance of one group a node. It never changes under its key. That of a
 * control plane holds the CAs' keys, and lies where only control planes may read.
 *
 * @param folder its role's, in the store
 */
public record BootFile(String folder, String text) {
  private static final int NAME_LENGTH = 32;
  private static final String SETTINGS = "# settings: ";

  /** Its first lines say what it is made from, for control planes and for {@link #differences}. */
  static BootFile of(String folder, Map<String, String> labels, Facets facets, String body) {
    return new BootFile(
        folder,
        Sh.lines(
            "#!/bin/bash",
            "# Slipway's boot file, version 1",
            "# labels: " + NodeSettings.pairs(labels, " "),
            SETTINGS + facets.json(),
            body));
  }

  /** Changes exactly when the text does. A node has it as its label {@code slipway.dev/boot}. */
  public String name() {
    return sha256().substring(0, NAME_LENGTH);
  }

  public String key() {
    return folder + name();
  }

  /**
   * What differs between the texts of two boot files, in words that hold no secret, such as
   * "Kubernetes changes from 1.33.4 to 1.34.3". Empty only if they are the same.
   */
  public static List<String> differences(String older, String newer) {
    if (older.equals(newer)) {
      return List.of();
    }
    List<String> said =
        facets(older).flatMap(before -> facets(newer).map(before::changesTo)).orElse(List.of());
    return said.isEmpty() ? List.of("Slipway's recipe for nodes changes") : said;
  }

  /** The release of Kubernetes that the text of a boot file installs. */
  public static Optional<Version> kubernetesIn(String text) {
    return facets(text).flatMap(Facets::kubernetes);
  }

  String sha256() {
    return Sha256.of(text);
  }

  private static Optional<Facets> facets(String text) {
    return text.lines()
        .limit(5)
        .filter(line -> line.startsWith(SETTINGS))
        .findFirst()
        .flatMap(line -> Facets.parse(line.substring(SETTINGS.length())));
  }

  /** Leaves out the text, which may hold secrets. */
  @Override
  public String toString() {
    return key();
  }
}
