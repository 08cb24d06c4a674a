/** Which nodes a pod fits and why not the others, as kube-scheduler's filters judge it. Pure. */
@NullMarked
package dev.slipway.doctor.fit;

import org.jspecify.annotations.NullMarked;
