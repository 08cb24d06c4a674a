package dev.slipway.cluster.spec;

import java.math.BigInteger;
import java.net.InetAddress;
import java.util.Comparator;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A range of IPv4 or IPv6 addresses. Text is read as strictly as Kubernetes reads it, and never
 * looked up in DNS.
 *
 * @param first the lowest address, as a number
 */
public record Cidr(boolean isIpv6, BigInteger first, int prefixLength) {
  private static final String OCTET = "(25[0-5]|2[0-4]\\d|1\\d\\d|[1-9]?\\d)";
  private static final Pattern IPV4 = Pattern.compile(OCTET + "(\\." + OCTET + "){3}");
  private static final Pattern IPV6 =
      Pattern.compile("(\\p{XDigit}{0,4}:){2,8}(\\p{XDigit}{0,4}|" + IPV4.pattern() + ")");
  private static final Pattern RANGE = Pattern.compile("([^/]+)/(0|[1-9]\\d{0,2})");
  private static final Pattern ZERO_GROUPS = Pattern.compile("(^|:)0(:0)+(:|$)");

  /** Clears the bits beyond the prefix, as Kubernetes does. */
  public Cidr {
    int hostBits = width(isIpv6) - prefixLength;
    if (prefixLength < 0 || hostBits < 0) {
      throw new IllegalArgumentException("no address has a prefix of " + prefixLength + " bits");
    }
    first = first.shiftRight(hostBits).shiftLeft(hostBits);
  }

  /** Takes {@code 10.233.0.0/18} or {@code fd00::/108}. */
  public static Optional<Cidr> parse(String text) {
    Matcher parts = RANGE.matcher(text);
    if (!parts.matches()) {
      return Optional.empty();
    }
    int length = Integer.parseInt(parts.group(2));
    return ofAddress(parts.group(1))
        .filter(address -> length <= address.prefixLength)
        .map(address -> new Cidr(address.isIpv6, address.first, length));
  }

  /** The range of one address alone; empty if the text is no IP address. */
  public static Optional<Cidr> ofAddress(String text) {
    boolean six = IPV6.matcher(text).matches();
    if (!six && !IPV4.matcher(text).matches()) {
      return Optional.empty();
    }
    try {
      byte[] bytes = InetAddress.ofLiteral(text).getAddress();
      // An IPv4 address in IPv6's spelling would belong to either family, depending on who asks.
      return bytes.length * Byte.SIZE == width(six)
          ? Optional.of(new Cidr(six, new BigInteger(1, bytes), width(six)))
          : Optional.empty();
    } catch (IllegalArgumentException _) {
      return Optional.empty();
    }
  }

  /** Whether the text is an IP address, with no brackets, zone, port or leading zeros. */
  public static boolean isAddress(String text) {
    return ofAddress(text).isPresent();
  }

  public static boolean isIpv6Address(String text) {
    return ofAddress(text).filter(Cidr::isIpv6).isPresent();
  }

  /** The bits of an address: 32 or 128. */
  public int width() {
    return width(isIpv6);
  }

  private static int width(boolean ipv6) {
    return ipv6 ? 128 : 32;
  }

  /** The number of addresses, the first and the last among them. */
  public BigInteger size() {
    return BigInteger.ONE.shiftLeft(width() - prefixLength);
  }

  /** False for an address of the other family, and for text that is no address. */
  public boolean contains(String address) {
    return ofAddress(address).filter(this::contains).isPresent();
  }

  public boolean contains(Cidr other) {
    return isIpv6 == other.isIpv6
        && prefixLength <= other.prefixLength
        && equals(new Cidr(isIpv6, other.first, prefixLength));
  }

  public boolean overlaps(Cidr other) {
    return contains(other) || other.contains(this);
  }

  /**
   * The address at an offset from the range's own, which has the offset 0.
   *
   * @throws IllegalArgumentException if the range is too small
   */
  public String address(long offset) {
    BigInteger distance = BigInteger.valueOf(offset);
    if (offset < 0 || distance.compareTo(size()) >= 0) {
      throw new IllegalArgumentException(this + " has no address number " + offset);
    }
    BigInteger address = first.add(distance);
    return isIpv6 ? shortened(groups(address, 16, 16, ":")) : groups(address, 8, 10, ".");
  }

  private String groups(BigInteger address, int bits, int radix, String separator) {
    return IntStream.iterate(width() - bits, shift -> shift >= 0, shift -> shift - bits)
        .map(shift -> address.shiftRight(shift).intValue() & ((1 << bits) - 1))
        .mapToObj(group -> Integer.toString(group, radix))
        .collect(Collectors.joining(separator));
  }

  /** RFC 5952: the first of the longest runs of zeros becomes "::". */
  private static String shortened(String address) {
    return ZERO_GROUPS
        .matcher(address)
        .results()
        .max(Comparator.comparingInt(run -> run.group().replace(":", "").length()))
        .map(run -> address.substring(0, run.start()) + "::" + address.substring(run.end()))
        .orElse(address);
  }

  @Override
  public String toString() {
    return address(0) + "/" + prefixLength;
  }
}
