package dev.slipway.aws.cloud.kinds;

import org.jspecify.annotations.Nullable;

/** Our states say "" or 0 where the SDK says null. */
public final class Unset {
  private Unset() {}

  public static @Nullable String orNull(String text) {
    return text.isEmpty() ? null : text;
  }

  public static @Nullable Integer orNull(int number) {
    return number == 0 ? null : number;
  }

  public static String text(@Nullable String text) {
    return text == null ? "" : text;
  }

  public static int number(@Nullable Integer number) {
    return number == null ? 0 : number;
  }

  public static boolean flag(@Nullable Boolean flag) {
    return flag != null && flag;
  }
}
