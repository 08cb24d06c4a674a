package dev.slipway.components.catalogue;

import dev.slipway.components.stack.Component;
import dev.slipway.core.finding.Finding;
import java.util.List;

/**
 * What settings come to on one cluster.
 *
 * @param components each after those that it needs; not to be installed while there is an error
 * @param findings without those of reading the settings
 */
public record Resolution(List<Component> components, List<Finding> findings) {
  /** The code of the error that a cluster lacks the StorageClass for a component. */
  public static final String NO_CLASS = "no-storage-class";
}
