/** Nodes, their pod network, and the control plane, as far as the API tells of them. */
@NullMarked
package dev.slipway.doctor.rules.nodes;

import org.jspecify.annotations.NullMarked;
