package dev.slipway.console.watch;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;

/**
 * Whose page it is.
 *
 * @param hub the name of its context, else its address
 * @param namespaces those that are shown; none for all
 * @param hidden what the user may not see, a sentence each
 */
@JsonInclude(JsonInclude.Include.ALWAYS)
public record Session(
    String hub, String user, List<String> namespaces, boolean clustersHidden, List<String> hidden) {
  static Session of(String hub, Rights rights) {
    return new Session(
        hub,
        rights.user(),
        List.copyOf(rights.namespaces()),
        rights.clusters().isEmpty(),
        rights.hidden());
  }
}
