package dev.slipway.doctor.fit;

import dev.slipway.kube.object.Quantity;
import java.math.BigDecimal;
import java.math.RoundingMode;

/** Spells what a node has, which is seldom a round number of bytes. */
public final class Amounts {
  private static final BigDecimal MEBIBYTE = BigDecimal.valueOf(1 << 20);

  private Amounts() {}

  /** Bytes are rounded down to whole mebibytes, so that the amount can be requested. */
  public static String of(String resource, BigDecimal amount) {
    boolean bytes = resource.equals("memory") || resource.equals("ephemeral-storage");
    return Quantity.format(
        bytes && amount.compareTo(MEBIBYTE) > 0
            ? amount.divide(MEBIBYTE, 0, RoundingMode.FLOOR).multiply(MEBIBYTE)
            : amount);
  }
}
