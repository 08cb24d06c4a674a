package dev.slipway.schemas;

import java.util.List;

/**
 * A kind of document that has a schema.
 *
 * @param word what the command line and its file call it
 * @param apiVersions the current one first
 */
public record Kind(String word, String name, List<String> apiVersions, String description) {
  /** Such as {@code kops.k8s.io}, which was once {@code kops}. */
  List<String> groups() {
    return apiVersions.stream()
        .map(version -> version.substring(0, version.indexOf('/')))
        .distinct()
        .toList();
  }
}
