package dev.slipway.core.net;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.net.Proxy;
import java.net.Socket;
import java.net.SocketAddress;
import java.net.UnknownHostException;
import javax.net.SocketFactory;

/**
 * Sockets that connect through a SOCKS 5 proxy (RFC 1928 and 1929). The JDK's own take their login
 * from one authenticator for the whole process, while each cluster may have a login of its own.
 */
final class SocksSockets extends SocketFactory {
  private static final int VERSION = 5;
  private static final int NO_LOGIN = 0;
  private static final int PASSWORD_LOGIN = 2;
  private static final int PASSWORD_LOGIN_VERSION = 1;
  private static final int CONNECT = 1;
  private static final int IPV4 = 1;
  private static final int NAME = 3;
  private static final int IPV6 = 4;
  private static final int LONGEST_TEXT = 255;

  private final ProxyServer proxy;

  SocksSockets(ProxyServer proxy) {
    this.proxy = proxy;
  }

  /** Carries a name to the proxy without looking it up here. */
  static InetAddress unresolved(String name) throws UnknownHostException {
    return InetAddress.getByAddress(name, new byte[4]);
  }

  @Override
  public Socket createSocket() {
    return new Tunnel();
  }

  @Override
  public Socket createSocket(String host, int port) throws IOException {
    return createSocket(unresolved(host), port);
  }

  @Override
  public Socket createSocket(InetAddress host, int port) throws IOException {
    Socket socket = createSocket();
    socket.connect(new InetSocketAddress(host, port));
    return socket;
  }

  @Override
  public Socket createSocket(String host, int port, InetAddress local, int localPort)
      throws IOException {
    return createSocket(unresolved(host), port, local, localPort);
  }

  @Override
  public Socket createSocket(InetAddress host, int port, InetAddress local, int localPort)
      throws IOException {
    Socket socket = createSocket();
    socket.bind(new InetSocketAddress(local, localPort));
    socket.connect(new InetSocketAddress(host, port));
    return socket;
  }

  private final class Tunnel extends Socket {
    Tunnel() {
      super(Proxy.NO_PROXY);
    }

    @Override
    public void connect(SocketAddress target, int timeout) throws IOException {
      try {
        super.connect(new InetSocketAddress(proxy.host(), proxy.port()), timeout);
        int usual = getSoTimeout();
        setSoTimeout(timeout);
        DataInputStream in = new DataInputStream(getInputStream());
        DataOutputStream out = new DataOutputStream(new BufferedOutputStream(getOutputStream()));
        logIn(in, out);
        ask((InetSocketAddress) target, in, out);
        setSoTimeout(usual);
      } catch (IOException e) {
        close();
        throw e;
      }
    }
  }

  private void logIn(DataInputStream in, DataOutputStream out) throws IOException {
    out.write(
        proxy.user().isEmpty()
            ? new byte[] {VERSION, 1, NO_LOGIN}
            : new byte[] {VERSION, 2, NO_LOGIN, PASSWORD_LOGIN});
    out.flush();
    expect(in.read() == VERSION, "does not speak SOCKS 5");
    int method = in.readUnsignedByte();
    if (method != NO_LOGIN) {
      expect(method == PASSWORD_LOGIN && !proxy.user().isEmpty(), "asks for a login");
      out.write(PASSWORD_LOGIN_VERSION);
      writeText(proxy.user(), out);
      writeText(proxy.password(), out);
      out.flush();
      in.skipNBytes(1);
      expect(in.read() == 0, "rejects the login");
    }
  }

  private static void ask(InetSocketAddress target, DataInputStream in, DataOutputStream out)
      throws IOException {
    out.write(new byte[] {VERSION, CONNECT, 0});
    if (target.isUnresolved() || target.getAddress().isAnyLocalAddress()) {
      out.write(NAME);
      writeText(target.getHostString(), out);
    } else {
      byte[] address = target.getAddress().getAddress();
      out.write(address.length == 4 ? IPV4 : IPV6);
      out.write(address);
    }
    out.writeShort(target.getPort());
    out.flush();
    in.skipNBytes(1);
    int reply = in.readUnsignedByte();
    expect(reply == 0, "does not connect to it (SOCKS reply " + reply + ")");
    in.skipNBytes(1);
    int boundAddress =
        switch (in.readUnsignedByte()) {
          case IPV4 -> 4;
          case IPV6 -> 16;
          default -> in.readUnsignedByte();
        };
    in.skipNBytes((long) boundAddress + Short.BYTES);
  }

  private static void writeText(String text, DataOutputStream out) throws IOException {
    byte[] bytes = text.getBytes(UTF_8);
    expect(bytes.length <= LONGEST_TEXT, "cannot take so long a name or password");
    out.write(bytes.length);
    out.write(bytes);
  }

  private static void expect(boolean condition, String otherwise) throws ProtocolException {
    if (!condition) {
      throw new ProtocolException("the proxy " + otherwise);
    }
  }
}
