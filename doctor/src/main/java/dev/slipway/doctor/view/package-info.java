/** Evidence arranged for the questions that rules ask. Pure. */
@NullMarked
package dev.slipway.doctor.view;

import org.jspecify.annotations.NullMarked;
