package dev.slipway.components.engine;

import java.util.Set;

/**
 * What a user has allowed for one run.
 *
 * @param takeOver the components that may replace what was installed in another way
 * @param deleteVolumes whether the claims of components that are off are deleted, with their data
 * @param deleteCrds whether their CRDs are deleted, with all objects of those kinds
 * @param nodesMayChange whether something still to come may add or change nodes
 * @param accepted the codes of overruled errors
 */
public record Choices(
    Set<String> takeOver,
    boolean deleteVolumes,
    boolean deleteCrds,
    boolean nodesMayChange,
    Set<String> accepted) {
  public static final Choices NONE = new Choices(Set.of(), false, false, false, Set.of());
}
