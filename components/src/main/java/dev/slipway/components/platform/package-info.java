/** What files ask of a cluster, brought from their reader through the catalogue to the engine. */
@NullMarked
package dev.slipway.components.platform;

import org.jspecify.annotations.NullMarked;
