package dev.slipway.cluster.spec;

import dev.slipway.core.finding.Finding;
import dev.slipway.core.finding.Position;
import java.util.Map;

/**
 * Where in a file each setting stands.
 *
 * @param positions by path in KubeKey's v1alpha2 spelling below {@code spec}, whatever the file's
 *     own: {@code hosts[2].internalAddress}, {@code kubernetes.featureGates.SomeGate}, {@code
 *     kubernetes.kubeletArgs[0]}. A host's index is that in the spec; "" is the document itself
 */
public record Origins(Map<String, Position> positions) {
  public static final Origins NONE = new Origins(Map.of());

  /** The finding, at the path's position or else that of the nearest thing around it. */
  public Finding place(Finding finding, String path) {
    String around = path;
    while (!around.isEmpty() && !positions.containsKey(around)) {
      around =
          around.substring(
              0, Math.max(0, Math.max(around.lastIndexOf('.'), around.lastIndexOf('['))));
    }
    Position position = positions.get(around);
    return position == null ? finding : finding.at(position);
  }

  /** Whether the file sets this itself. */
  public boolean isSet(String path) {
    return positions.containsKey(path);
  }
}
