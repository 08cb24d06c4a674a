/** Help with writing files: a folder to start from, and schemas for editors. */
@NullMarked
package dev.slipway.cli.init;

import org.jspecify.annotations.NullMarked;
