/** Takes a folder with a Fleet through one plan, one consent, and all its clusters at once. */
@NullMarked
package dev.slipway.cli.folder;

import org.jspecify.annotations.NullMarked;
