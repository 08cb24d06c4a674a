package dev.slipway.core.net;

import java.math.BigInteger;
import java.net.InetAddress;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import okhttp3.HttpUrl;

/** The hosts that are reached directly: loopback, and those that {@code NO_PROXY} lists. */
final class NoProxy {
  private static final Pattern WITH_PORT =
      Pattern.compile("(?<host>\\[.*]|[^:]*):(?<port>\\d{1,5})");
  private static final Pattern RANGE = Pattern.compile("(?<base>.*)/(?<bits>\\d{1,3})");

  private NoProxy() {}

  static boolean covers(String list, HttpUrl url) {
    String host = url.host().replaceFirst("\\.$", "");
    return host.equals("localhost")
        || address(host).filter(InetAddress::isLoopbackAddress).isPresent()
        || Stream.of(list.toLowerCase(Locale.ROOT).split("[,\\s]+"))
            .anyMatch(entry -> matches(entry, host, url.port()));
  }

  private static boolean matches(String entry, String host, int port) {
    Matcher withPort = WITH_PORT.matcher(entry);
    if (withPort.matches()) {
      return Integer.parseInt(withPort.group("port")) == port
          && matches(withPort.group("host"), host, port);
    }
    if (entry.equals("*")) {
      return true;
    }
    Optional<InetAddress> address = address(host);
    if (address.isPresent()) {
      Matcher range = RANGE.matcher(entry);
      return range.matches()
          ? address(range.group("base"))
              .filter(base -> within(base, Integer.parseInt(range.group("bits")), address.get()))
              .isPresent()
          : address(entry).equals(address);
    }
    String name = entry.replaceFirst("^\\*\\.", ".").replaceFirst("\\.$", "");
    return name.startsWith(".")
        ? host.endsWith(name)
        : host.equals(name) || host.endsWith("." + name);
  }

  private static boolean within(InetAddress base, int bits, InetAddress address) {
    int width = base.getAddress().length * Byte.SIZE;
    BigInteger difference =
        new BigInteger(1, base.getAddress()).xor(new BigInteger(1, address.getAddress()));
    return base.getAddress().length == address.getAddress().length
        && difference.bitLength() <= width - bits;
  }

  private static Optional<InetAddress> address(String text) {
    try {
      return Optional.of(InetAddress.ofLiteral(text));
    } catch (IllegalArgumentException _) {
      return Optional.empty();
    }
  }
}
