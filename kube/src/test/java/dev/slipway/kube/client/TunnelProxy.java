package dev.slipway.kube.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A proxy for both HTTP CONNECT and SOCKS 5 that wants the login {@code u:p}. It notes what it is
 * asked for, but leads only ever to one port on loopback.
 */
final class TunnelProxy implements AutoCloseable {
  private static final InetAddress LOOPBACK = InetAddress.ofLiteral("127.0.0.1");
  private static final Logger LOG = LoggerFactory.getLogger(TunnelProxy.class);

  final List<String> heard = new CopyOnWriteArrayList<>();
  private final ServerSocket listener = new ServerSocket(0, 50, LOOPBACK);
  private final int upstream;

  private interface Work {
    void run() throws IOException;
  }

  TunnelProxy(int upstream) throws IOException {
    this.upstream = upstream;
    inBackground(
        () -> {
          while (!listener.isClosed()) {
            Socket client = listener.accept();
            inBackground(() -> serve(client));
          }
        });
  }

  String address() {
    return "127.0.0.1:" + listener.getLocalPort();
  }

  private void serve(Socket client) throws IOException {
    try (client) {
      DataInputStream in = new DataInputStream(client.getInputStream());
      OutputStream out = client.getOutputStream();
      if (in.read() == 5 ? admitsSocks(in, out) : admitsHttp(in, out)) {
        try (Socket server = new Socket(LOOPBACK, upstream)) {
          inBackground(() -> server.getInputStream().transferTo(out));
          in.transferTo(server.getOutputStream());
        }
      }
    }
  }

  private boolean admitsHttp(DataInputStream in, OutputStream out) throws IOException {
    StringBuilder request = new StringBuilder("C");
    while (request.indexOf("\r\n\r\n") < 0) {
      request.append((char) in.readByte());
    }
    heard.add(request.toString());
    boolean known = request.indexOf("Proxy-Authorization: Basic dTpw\r\n") > 0;
    String status = known ? "200 OK" : "407 Who\r\nProxy-Authenticate: Basic\r\nContent-Length: 0";
    out.write(("HTTP/1.1 " + status + "\r\n\r\n").getBytes(UTF_8));
    return known;
  }

  private boolean admitsSocks(DataInputStream in, OutputStream out) throws IOException {
    in.skipNBytes(in.read());
    out.write(new byte[] {5, 2});
    in.skipNBytes(1);
    boolean known = (text(in) + ":" + text(in)).equals("u:p");
    out.write(new byte[] {1, (byte) (known ? 0 : 1)});
    if (known) {
      in.skipNBytes(3);
      String host =
          in.read() == 3 ? text(in) : InetAddress.getByAddress(in.readNBytes(4)).getHostAddress();
      heard.add("SOCKS " + host + ":" + in.readUnsignedShort());
      out.write(new byte[] {5, 0, 0, 1, 0, 0, 0, 0, 0, 0});
    }
    return known;
  }

  private static String text(DataInputStream in) throws IOException {
    return new String(in.readNBytes(in.readUnsignedByte()), UTF_8);
  }

  private static void inBackground(Work work) {
    Thread.startVirtualThread(
        () -> {
          try {
            work.run();
          } catch (IOException e) {
            LOG.debug("A socket was closed", e);
          }
        });
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }
}
