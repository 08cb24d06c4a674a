package dev.slipway.aws.boot;

import dev.slipway.aws.store.StoreUrl;
import dev.slipway.cluster.blueprint.Blueprint;
import dev.slipway.cluster.recipe.Pki;
import dev.slipway.core.text.Secret;

/**
 * What a boot depends on beside the cluster's file, and that is known before any resource exists.
 *
 * @param storeRegion where the store's bucket is
 * @param mirror {@code SLIPWAY_MIRROR}, or ""
 * @param issuer of service accounts' tokens, as {@code Irsa.issuer} gives it; "" without IRSA
 */
public record Surroundings(
    Pki pki,
    Blueprint.Versions versions,
    StoreUrl.Bucket store,
    String storeRegion,
    Secret mirror,
    String issuer) {}
