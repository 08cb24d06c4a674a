/** KubeKey's command line, as translations to Slipway's own commands. */
@NullMarked
package dev.slipway.cli.kk;

import org.jspecify.annotations.NullMarked;
