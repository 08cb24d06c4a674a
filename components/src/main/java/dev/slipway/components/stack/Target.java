package dev.slipway.components.stack;

import dev.slipway.cluster.spec.Version;
import java.util.Set;

/**
 * What the choice of charts and values depends on.
 *
 * @param defaultStorageClass "" if the cluster has none, or none but what Slipway installed
 * @param storageClasses the names of all but what Slipway installed; empty if unknown
 */
public record Target(
    Version kubernetes,
    String defaultStorageClass,
    Set<String> storageClasses,
    Passwords passwords) {}
