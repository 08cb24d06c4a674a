package dev.slipway.fleet.api.schema;

import java.lang.annotation.ElementType;
import java.lang.annotation.Repeatable;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** A rule that the API server enforces on a record or on one field, which it calls {@code self}. */
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.RECORD_COMPONENT})
@Repeatable(Check.All.class)
public @interface Check {
  /** A CEL expression that is true of every valid value. */
  String rule();

  /** The cause and the fix, on one line. */
  String message();

  /** Holds repeated checks. */
  @Retention(RetentionPolicy.RUNTIME)
  @Target({ElementType.TYPE, ElementType.RECORD_COMPONENT})
  @interface All {
    Check[] value();
  }
}
