/** What the hub propagates: users' own objects, of any kind. */
@NullMarked
package dev.slipway.fleet.template;

import org.jspecify.annotations.NullMarked;
