/** Shell completion, as scripts that hold all commands and so never start Java. */
@NullMarked
package dev.slipway.cli.completion;

import org.jspecify.annotations.NullMarked;
