package dev.slipway.console.watch;

import java.util.Set;

/**
 * What a console is asked to show.
 *
 * @param hub what to call the hub
 * @param namespaces none for all that the user may see
 * @param ownNamespace that of the user's context
 */
public record Viewpoint(String hub, Set<String> namespaces, String ownNamespace) {}
