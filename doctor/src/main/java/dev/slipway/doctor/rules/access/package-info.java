/** Why a pod cannot use the Kubernetes API: permissions, tokens and versions. */
@NullMarked
package dev.slipway.doctor.rules.access;

import org.jspecify.annotations.NullMarked;
