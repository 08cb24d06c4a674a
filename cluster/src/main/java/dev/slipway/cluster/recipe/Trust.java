package dev.slipway.cluster.recipe;

import dev.slipway.cluster.blueprint.Node;
import dev.slipway.cluster.spec.Role;
import java.util.Optional;

/**
 * What a recipe may know of the cluster's PKI.
 *
 * @param authorityPem the certificate of the cluster's CA
 * @param keys empty for a worker, whose recipe must not be able to sign anything
 */
public record Trust(String authorityPem, Optional<Pki> keys) {
  /** As much as this node needs. */
  public static Trust of(Pki pki, Node node) {
    boolean signs = node.has(Role.CONTROL_PLANE) || node.has(Role.ETCD);
    return new Trust(
        pki.kubernetes().certificatePem(), signs ? Optional.of(pki) : Optional.empty());
  }
}
