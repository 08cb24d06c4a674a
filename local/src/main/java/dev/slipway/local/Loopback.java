package dev.slipway.local;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;

/** Ports on 127.0.0.1. */
public final class Loopback {
  public static final String ADDRESS = "127.0.0.1";

  // Below the ranges from which kernels number outgoing connections, so that none of those takes a
  // port between our choice and its server's start, or while its server is down.
  private static final int FIRST_PORT = 20_000;
  private static final int LAST_PORT = 29_999;

  private static final int ATTEMPTS = 1000;
  private static final Set<Integer> HANDED_OUT = ConcurrentHashMap.newKeySet();

  private Loopback() {}

  /** A port that is free now, and that this JVM has not returned before. */
  public static int freePort() {
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
      int port = ThreadLocalRandom.current().nextInt(FIRST_PORT, LAST_PORT + 1);
      if (isFree(port) && HANDED_OUT.add(port)) {
        return port;
      }
    }
    throw new Failure(
        Finding.error(
            "no-free-port",
            ADDRESS,
            "No port from %d to %d could be opened.".formatted(FIRST_PORT, LAST_PORT),
            "Check that the loopback interface is up and that programs may listen on it."));
  }

  public static boolean isFree(int port) {
    try (ServerSocket socket = new ServerSocket()) {
      // As the servers do; otherwise the closed connections of a past run would hold the port.
      socket.setReuseAddress(true);
      socket.bind(new InetSocketAddress(InetAddress.ofLiteral(ADDRESS), port));
      return true;
    } catch (IOException _) {
      return false;
    }
  }

  static String url(int port) {
    return "https://" + ADDRESS + ":" + port;
  }
}
