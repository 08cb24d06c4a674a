package dev.slipway.aws.cloud.resource;

/** What a resource is known by before AWS has given it an id. */
public record Key(Kind<?> kind, String name) {
  @Override
  public String toString() {
    return kind.word() + " " + name;
  }
}
