package dev.slipway.kube.client;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.List;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;

/** TLS sockets that ask for a name other than the URL's, by which a load balancer may route. */
final class NamingSockets extends SSLSocketFactory {
  private final SSLSocketFactory usual;
  private final SNIHostName name;

  private NamingSockets(SSLSocketFactory usual, SNIHostName name) {
    this.usual = usual;
    this.name = name;
  }

  static SSLSocketFactory askingFor(String name, SSLSocketFactory usual) {
    try {
      // TLS has no way to ask for an address.
      return name.matches("[\\d.]*") ? usual : new NamingSockets(usual, new SNIHostName(name));
    } catch (IllegalArgumentException _) {
      return usual;
    }
  }

  private Socket named(Socket socket) {
    SSLSocket tls = (SSLSocket) socket;
    SSLParameters parameters = tls.getSSLParameters();
    parameters.setServerNames(List.of(name));
    tls.setSSLParameters(parameters);
    return tls;
  }

  @Override
  public Socket createSocket(Socket plain, String host, int port, boolean autoClose)
      throws IOException {
    return named(usual.createSocket(plain, host, port, autoClose));
  }

  @Override
  public Socket createSocket(String host, int port) throws IOException {
    return named(usual.createSocket(host, port));
  }

  @Override
  public Socket createSocket(InetAddress host, int port) throws IOException {
    return named(usual.createSocket(host, port));
  }

  @Override
  public Socket createSocket(String host, int port, InetAddress local, int localPort)
      throws IOException {
    return named(usual.createSocket(host, port, local, localPort));
  }

  @Override
  public Socket createSocket(InetAddress host, int port, InetAddress local, int localPort)
      throws IOException {
    return named(usual.createSocket(host, port, local, localPort));
  }

  @Override
  public String[] getDefaultCipherSuites() {
    return usual.getDefaultCipherSuites();
  }

  @Override
  public String[] getSupportedCipherSuites() {
    return usual.getSupportedCipherSuites();
  }
}
