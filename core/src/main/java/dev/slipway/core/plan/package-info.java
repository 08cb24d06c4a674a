/** Steps that name what they need, their parallel execution, and waits that explain themselves. */
@NullMarked
package dev.slipway.core.plan;

import org.jspecify.annotations.NullMarked;
