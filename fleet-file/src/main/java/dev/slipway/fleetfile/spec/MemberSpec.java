package dev.slipway.fleetfile.spec;

import dev.slipway.core.finding.Position;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * One member. Text is "" where the file says nothing.
 *
 * @param pulls whether an agent there calls the hub
 * @param components the file of its ClusterConfiguration
 */
public record MemberSpec(
    String name,
    Source source,
    boolean pulls,
    Map<String, String> labels,
    String provider,
    String region,
    List<String> zones,
    Optional<Path> components,
    Position position) {
  public String mode() {
    return pulls ? "Pull" : "Push";
  }

  public boolean simulated() {
    return source instanceof Source.Simulated;
  }
}
