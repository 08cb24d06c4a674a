package dev.slipway.core.download;

/** A source on the network, for work that must stay off it. It still names the cache's folders. */
record ClosedSource(Source usual) implements Source {
  static SourceUnavailable refusal(String place) {
    return SourceUnavailable.unreachable(
        place, "it is not cached, and this command uses no network", false);
  }

  @Override
  public String locate(String path) {
    return usual.locate(path);
  }

  @Override
  public Body open(String path) {
    throw refusal(locate(path));
  }
}
