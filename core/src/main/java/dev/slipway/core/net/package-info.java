/** The way out of a corporate network: proxies and private CAs. */
@NullMarked
package dev.slipway.core.net;

import org.jspecify.annotations.NullMarked;
