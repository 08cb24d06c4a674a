package dev.slipway.fleet.override;

import dev.slipway.fleet.api.policy.Overriders;
import java.util.Optional;
import java.util.regex.Pattern;

/** An image reference, {@code [registry/]repository[:tag][@digest]}. Absent parts are "". */
record ImageName(String registry, String repository, String tag, String digest) {
  private static final String LABEL = "[a-zA-Z0-9]++(?:-++[a-zA-Z0-9]++)*+";
  private static final String SEGMENT = "[a-z0-9]++(?:(?:__|[._]|-++)[a-z0-9]++)*+";
  private static final Pattern REGISTRY =
      Pattern.compile("(?:" + LABEL + "(?:\\." + LABEL + ")*+|\\[[a-fA-F0-9:]++])(?::[0-9]++)?");
  private static final Pattern REPOSITORY = Pattern.compile(SEGMENT + "(?:/" + SEGMENT + ")*+");
  private static final Pattern TAG = Pattern.compile("\\w[\\w.-]{0,127}");
  private static final Pattern DIGEST =
      Pattern.compile("[A-Za-z][A-Za-z0-9]*+(?:[-_+.][A-Za-z][A-Za-z0-9]*+)*+:[0-9a-fA-F]{32,}");
  private static final int LONGEST_REPOSITORY = 255;

  static ImageName parse(String text) {
    return read(text).orElseThrow(() -> new OverrideException("it holds no valid image reference"));
  }

  private static Optional<ImageName> read(String text) {
    int at = text.indexOf('@');
    String tagged = at < 0 ? text : text.substring(0, at);
    int colon = tagged.lastIndexOf(':');
    boolean hasTag = colon > tagged.lastIndexOf('/');
    String name = hasTag ? tagged.substring(0, colon) : tagged;
    String first = name.substring(0, Math.max(name.indexOf('/'), 0));
    boolean hasRegistry = namesHost(first);
    ImageName image =
        new ImageName(
            hasRegistry ? first : "",
            hasRegistry ? name.substring(first.length() + 1) : name,
            hasTag ? tagged.substring(colon + 1) : "",
            at < 0 ? "" : text.substring(at + 1));
    // Spelling it again catches a separator with nothing behind it.
    return Optional.of(image).filter(read -> read.isValid() && read.toString().equals(text));
  }

  /** As container runtimes decide it: {@code library/nginx} has no registry. */
  private static boolean namesHost(String first) {
    return first.equals("localhost")
        || first.chars().anyMatch(c -> c == '.' || c == ':' || Character.isUpperCase(c));
  }

  private boolean isValid() {
    return (registry.isEmpty() || REGISTRY.matcher(registry).matches())
        && repository.length() <= LONGEST_REPOSITORY
        && REPOSITORY.matcher(repository).matches()
        && (tag.isEmpty() || TAG.matcher(tag).matches())
        && (digest.isEmpty() || DIGEST.matcher(digest).matches());
  }

  ImageName with(Overriders.Image change) {
    ImageName changed =
        switch (change.component()) {
          case REGISTRY -> new ImageName(edit(registry, change), repository, tag, digest);
          case REPOSITORY -> new ImageName(registry, edit(repository, change), tag, digest);
          case TAG -> withVersion(change);
        };
    return read(changed.toString())
        .orElseThrow(() -> new OverrideException("the result would be no valid image reference"));
  }

  /** The old digest goes, since it would still decide what is pulled. */
  private ImageName withVersion(Overriders.Image change) {
    if (change.operator() == Overriders.Operator.ADD && tag.isEmpty() && !digest.isEmpty()) {
      throw new OverrideException("the image has a digest and no tag to add to");
    }
    String version = edit(tag, change);
    return DIGEST.matcher(version).matches()
        ? new ImageName(registry, repository, "", version)
        : new ImageName(registry, repository, version, "");
  }

  private static String edit(String part, Overriders.Image change) {
    return switch (change.operator()) {
      case ADD -> part + change.value();
      case REPLACE -> change.value();
      case REMOVE -> "";
    };
  }

  @Override
  public String toString() {
    return (registry.isEmpty() ? "" : registry + "/")
        + repository
        + (tag.isEmpty() ? "" : ":" + tag)
        + (digest.isEmpty() ? "" : "@" + digest);
  }
}
