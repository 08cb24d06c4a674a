package dev.slipway.doctor.rules.traffic;

import java.math.BigInteger;

/** Tests addresses against ranges in CIDR notation, without any lookup. */
final class Ranges {
  private Ranges() {}

  /** False if either is malformed. */
  static boolean contains(String range, String ip) {
    int slash = range.indexOf('/');
    if (slash < 0) {
      return false;
    }
    try {
      byte[] base = java.net.InetAddress.ofLiteral(range.substring(0, slash)).getAddress();
      byte[] address = java.net.InetAddress.ofLiteral(ip).getAddress();
      int hostBits = base.length * Byte.SIZE - Integer.parseInt(range.substring(slash + 1));
      return base.length == address.length
          && new BigInteger(1, base).xor(new BigInteger(1, address)).bitLength() <= hostBits;
    } catch (IllegalArgumentException _) {
      return false;
    }
  }
}
