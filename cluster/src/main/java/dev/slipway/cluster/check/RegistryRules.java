package dev.slipway.cluster.check;

import dev.slipway.cluster.spec.Registry;
import java.util.List;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The names of registries and mirrors. A URL may hold a password, so no finding quotes one. */
final class RegistryRules {
  private static final String INVALID = "registry-invalid";
  private static final String PRIVATE = "registry.privateRegistry";
  private static final String OVERRIDE = "registry.namespaceOverride";
  private static final int LONGEST_IMAGE_NAME = 255;
  private static final Pattern PATH_PART =
      Pattern.compile("[a-z0-9]++(?:(?:\\.|__?|-++)[a-z0-9]++)*+");

  private final Review review;
  private final Registry registry;

  RegistryRules(Review review) {
    this.review = review;
    registry = review.spec().registry();
  }

  void check() {
    if (!registry.privateRegistry().isEmpty()) {
      privateRegistry();
    }
    if (!registry.namespaceOverride().isEmpty()) {
      namespaceOverride();
    }
    Review.each("registry.insecureRegistries", registry.insecure(), this::host);
    new TreeMap<>(registry.mirrors()).forEach(this::mirrors);
    new TreeSet<>(registry.auths().keySet()).forEach(name -> host("registry.auths." + name, name));
    String folder = registry.containerdDataDir();
    if (!folder.isEmpty() && !Syntax.isDataFolder(folder)) {
      review.error(
          "registry.containerdDataDir",
          "data-folder-invalid",
          "'%s' is not the absolute path of a folder that containerd can have to itself."
              .formatted(folder),
          "Name one such as /var/lib/containerd.");
    }
  }

  private void privateRegistry() {
    String[] parts = registry.privateRegistry().split("/", 2);
    if (Syntax.hostOf(parts[0]).isEmpty() || (parts.length == 2 && !isImagePath(parts[1]))) {
      review.error(
          PRIVATE,
          INVALID,
          "privateRegistry cannot be the start of an image's name.",
          "Write it like registry.example.com:5000/mirror, with no scheme or login, and its path in lower case.");
    } else if (!parts[0].matches(".*[.:].*|localhost")) {
      review.judgement(
          PRIVATE,
          "registry-ambiguous",
          "'%s' has neither a dot nor a port, so containerd takes it for an account at Docker Hub."
              .formatted(parts[0]),
          "Write the registry's full name, or add its port.");
    }
  }

  private void namespaceOverride() {
    if (!isImagePath(registry.namespaceOverride())) {
      review.error(
          OVERRIDE,
          INVALID,
          "'%s' cannot be part of an image's name.".formatted(registry.namespaceOverride()),
          "Use lower-case letters and digits, with '.', '_', '-' or '/' between them.");
    } else if (registry.privateRegistry().isEmpty()) {
      review.warning(
          OVERRIDE,
          "namespace-override-unused",
          "namespaceOverride has no effect without privateRegistry.",
          "Set privateRegistry, or remove namespaceOverride.");
    }
  }

  private void mirrors(String name, List<String> endpoints) {
    boolean hub = name.equals("docker.io");
    String path = hub ? "registry.registryMirrors" : "registry.remoteMirrors." + name;
    host(path, name);
    if (!endpoints.stream()
        .allMatch(url -> Syntax.isHttpUrl(url) || Syntax.isHttpUrl("https://" + url))) {
      review.error(
          path,
          INVALID,
          "A mirror here is not an http or https URL.",
          "Write it like https://mirror.example.com.");
    }
  }

  private void host(String path, String name) {
    if (Syntax.hostOf(name).isEmpty()) {
      review.error(
          path,
          INVALID,
          "This is not a registry's host.",
          "Write it like registry.example.com:5000, with no scheme or path.");
    }
  }

  private static boolean isImagePath(String path) {
    return path.length() <= LONGEST_IMAGE_NAME
        && Stream.of(path.split("/", -1)).allMatch(PATH_PART.asMatchPredicate());
  }
}
