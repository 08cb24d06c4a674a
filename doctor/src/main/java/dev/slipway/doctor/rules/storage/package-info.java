/** Why a claim does not bind, or a volume does not reach its pod. */
@NullMarked
package dev.slipway.doctor.rules.storage;

import org.jspecify.annotations.NullMarked;
