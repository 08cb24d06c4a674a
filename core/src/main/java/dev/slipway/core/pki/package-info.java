/** Keys, certificates and TLS. */
@NullMarked
package dev.slipway.core.pki;

import org.jspecify.annotations.NullMarked;
