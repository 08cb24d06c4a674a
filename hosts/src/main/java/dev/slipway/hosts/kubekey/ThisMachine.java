package dev.slipway.hosts.kubekey;

import dev.slipway.cluster.spec.Cidr;
import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/** The machine that Slipway runs on. Nothing here sends a packet or looks up a name. */
public final class ThisMachine {
  private ThisMachine() {}

  /** Its host name, in the lower case that a node's name needs. */
  public static String name() {
    return lines("/proc/sys/kernel/hostname").stream()
        .findFirst()
        .orElse("node1")
        .toLowerCase(Locale.ROOT);
  }

  /** Its IPv4 address, on the default route if there is one; "" if it has only loopback. */
  public static String address() {
    List<String> routed =
        lines("/proc/net/route").stream()
            .map(line -> line.split("\\s+", -1))
            .filter(columns -> columns.length > 1 && columns[1].equals("00000000"))
            .map(columns -> columns[0])
            .toList();
    return interfaces().stream()
        .sorted(Comparator.comparing(device -> !routed.contains(device.getName())))
        .flatMap(NetworkInterface::inetAddresses)
        .filter(ip -> ip instanceof Inet4Address)
        .filter(ip -> !ip.isLoopbackAddress() && !ip.isLinkLocalAddress())
        .map(InetAddress::getHostAddress)
        .findFirst()
        .orElse("");
  }

  static boolean has(String address) {
    return isLoopback(address)
        || (Cidr.isAddress(address)
            && interfaces().stream()
                .flatMap(NetworkInterface::inetAddresses)
                .anyMatch(InetAddress.ofLiteral(address)::equals));
  }

  static boolean isLoopback(String address) {
    return address.equalsIgnoreCase("localhost")
        || (Cidr.isAddress(address) && InetAddress.ofLiteral(address).isLoopbackAddress());
  }

  private static List<NetworkInterface> interfaces() {
    try {
      return NetworkInterface.networkInterfaces().toList();
    } catch (SocketException _) {
      return List.of();
    }
  }

  private static List<String> lines(String file) {
    try {
      return Files.readAllLines(Path.of(file));
    } catch (IOException _) {
      return List.of();
    }
  }
}
