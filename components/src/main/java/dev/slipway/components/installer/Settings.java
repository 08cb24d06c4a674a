package dev.slipway.components.installer;

import dev.slipway.core.finding.Finding;
import dev.slipway.core.finding.Position;
import dev.slipway.core.text.Secret;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What a ClusterConfiguration asks for, in the spelling of ks-installer 3.4.1, with defaults. */
public final class Settings {
  private final ObjectNode tree;
  private final Map<String, Position> given;
  private final boolean hasLines;
  private final List<Secret> secrets;
  private final List<Finding> findings;

  Settings(
      ObjectNode tree,
      Map<String, Position> given,
      boolean hasLines,
      List<Finding> findings,
      List<Secret> secrets) {
    this.secrets = List.copyOf(secrets);
    this.tree = tree;
    this.given = given;
    this.hasLines = hasLines;
    this.findings = List.copyOf(findings);
  }

  /** The value at a dotted path, or a missing node. It may hold passwords. */
  public JsonNode at(String path) {
    return Dotted.get(tree, path).deepCopy();
  }

  /** Whether the file itself sets this setting, or one below it. */
  public boolean isGiven(String path) {
    return given.keySet().stream().anyMatch(key -> Dotted.isWithin(key, path));
  }

  /** Where the file sets it, in whichever spelling; null if it does not, or there is no file. */
  public @Nullable Position position(String path) {
    return given.entrySet().stream()
        .filter(entry -> hasLines && Dotted.isWithin(entry.getKey(), path))
        .map(Map.Entry::getValue)
        .min(Comparator.comparingInt(Position::line))
        .orElse(null);
  }

  /** The values of the settings that are secret. */
  public List<Secret> secrets() {
    return secrets;
  }

  /** What reading found, in the order of the file. A bad value has been read as unset. */
  public List<Finding> findings() {
    return findings;
  }
}
