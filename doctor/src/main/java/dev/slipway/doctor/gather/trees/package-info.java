/** JSON trees that take little memory, because they share all that they have in common. */
@NullMarked
package dev.slipway.doctor.gather.trees;

import org.jspecify.annotations.NullMarked;
