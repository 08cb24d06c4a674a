/** The expressions and templates with which catalogue entries turn settings into values. */
@NullMarked
package dev.slipway.components.catalogue.template;

import org.jspecify.annotations.NullMarked;
