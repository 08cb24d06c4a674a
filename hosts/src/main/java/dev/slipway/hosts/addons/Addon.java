package dev.slipway.hosts.addons;

import dev.slipway.components.stack.ChartSource;
import dev.slipway.core.finding.Position;
import dev.slipway.core.text.Secret;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/**
 * One entry of {@code addons}: a chart, then manifests, or just one of the two.
 *
 * @param name a DNS label
 * @param data what the manifests' placeholders stand for; if it is empty, they are no templates
 */
public record Addon(
    String name,
    String namespace,
    Optional<Addon.Chart> chart,
    List<Addon.Input> manifests,
    JsonNode data,
    Position position) {

  /** A file that the cluster file names. */
  public sealed interface Input {}

  /** A file of this machine, already read. */
  public record Text(String file, String text) implements Input {
    @Override
    public String toString() {
      return file;
    }
  }

  /** A file that is fetched only once a plan needs it. */
  public record Remote(String url, Position position) implements Input, Origin {}

  /** Where a chart comes from: an archive at a URL, or a source that the engine knows. */
  public sealed interface Origin {}

  /** A chart in a repository or on this machine. */
  public record Known(ChartSource source) implements Origin {}

  /**
   * A Helm release.
   *
   * @param settings laid over the values file, in order
   */
  public record Chart(
      String release, Origin origin, Optional<Input> valuesFile, List<Setting> settings) {}

  /** An argument of Helm's {@code --set}. */
  public record Setting(Secret expression, Position position) {}

  /** Without the data, which may hold secrets. */
  @Override
  public String toString() {
    return name;
  }
}
