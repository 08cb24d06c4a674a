/** The CustomResourceDefinitions of the fleet's kinds. */
@NullMarked
package dev.slipway.fleet.api.crd;

import org.jspecify.annotations.NullMarked;
