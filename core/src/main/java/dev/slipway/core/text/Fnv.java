package dev.slipway.core.text;

import static java.nio.charset.StandardCharsets.UTF_8;

/** The 32-bit FNV-1a hash, from which Karmada derives names and breaks ties. */
public final class Fnv {
  private static final int OFFSET = 0x811c9dc5;
  private static final int PRIME = 0x01000193;

  private Fnv() {}

  /** To be read as unsigned. */
  public static int hash(String text) {
    int hash = OFFSET;
    for (byte next : text.getBytes(UTF_8)) {
      hash = (hash ^ Byte.toUnsignedInt(next)) * PRIME;
    }
    return hash;
  }
}
