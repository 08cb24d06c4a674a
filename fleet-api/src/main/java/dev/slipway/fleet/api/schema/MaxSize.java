package dev.slipway.fleet.api.schema;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * The most items, entries or characters. The API server refuses a CRD whose {@link Check}s it
 * cannot prove to be cheap, so whatever a check reads, or is repeated within, needs a limit.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.RECORD_COMPONENT)
public @interface MaxSize {
  int value();
}
