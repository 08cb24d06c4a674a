/** Symptoms, the links between them, and the walk from each to its cause. Pure. */
@NullMarked
package dev.slipway.doctor.graph;

import org.jspecify.annotations.NullMarked;
