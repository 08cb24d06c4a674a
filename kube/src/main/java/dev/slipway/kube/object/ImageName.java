package dev.slipway.kube.object;

/**
 * An image's name, taken apart as container runtimes do.
 *
 * @param reference a tag or a digest
 */
public record ImageName(String registry, String repository, String reference) {
  public static final String DOCKER_HUB = "docker.io";

  public static ImageName parse(String image) {
    int at = image.indexOf('@');
    String tagged = at < 0 ? image : image.substring(0, at);
    int colon = tagged.lastIndexOf(':');
    boolean hasTag = colon > tagged.lastIndexOf('/');
    String name = hasTag ? tagged.substring(0, colon) : tagged;
    String tag = hasTag ? tagged.substring(colon + 1) : "latest";
    String first = name.substring(0, Math.max(0, name.indexOf('/')));
    boolean hasRegistry = first.contains(".") || first.contains(":") || first.equals("localhost");
    String registry = hasRegistry ? first : DOCKER_HUB;
    String path = hasRegistry ? name.substring(first.length() + 1) : name;
    return new ImageName(
        registry,
        registry.equals(DOCKER_HUB) && !path.contains("/") ? "library/" + path : path,
        at < 0 ? tag : image.substring(at + 1));
  }
}
