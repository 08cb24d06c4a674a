package dev.slipway.ssh;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.util.Arrays;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.apache.sshd.client.channel.ChannelDirectTcpip;
import org.apache.sshd.common.util.net.SshdSocketAddress;

/**
 * A TCP connection that the SSH server makes. What arrives is queued, within the channel's window,
 * so a slow reader holds up nothing else on the connection.
 */
final class Tunnel extends ChannelDirectTcpip {
  private static final byte[] END = {};

  private final BlockingQueue<byte[]> arrived = new LinkedBlockingQueue<>();
  private volatile boolean endedInOrder;

  Tunnel(String address, int port) {
    super(SshdSocketAddress.LOCALHOST_ADDRESS, new SshdSocketAddress(address, port));
    addCloseFutureListener(_ -> arrived.add(END));
  }

  @Override
  protected void doWriteData(byte[] data, int offset, long length) {
    if (length > 0) {
      arrived.add(Arrays.copyOfRange(data, offset, offset + (int) length));
    }
  }

  @Override
  public void handleEof() throws IOException {
    endedInOrder = true;
    arrived.add(END);
    super.handleEof();
  }

  Transport.Duplex duplex() {
    return new Transport.Duplex(new Arrivals(), getInvertedIn(), () -> close(false));
  }

  private final class Arrivals extends InputStream {
    private ByteArrayInputStream current = new ByteArrayInputStream(END);

    @Override
    public int read() throws IOException {
      return refill() ? current.read() : -1;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
      return refill() ? current.read(into, offset, length) : -1;
    }

    private boolean refill() throws IOException {
      if (current.available() > 0) {
        return true;
      }
      try {
        byte[] next = arrived.take();
        if (next.length == 0) {
          arrived.add(END);
          if (!endedInOrder) {
            throw new IOException("the tunnel is closed");
          }
          return false;
        }
        current = new ByteArrayInputStream(next);
        if (isOpen()) {
          getLocalWindow().release(next.length);
        }
        return true;
      } catch (InterruptedException _) {
        Thread.currentThread().interrupt();
        throw new InterruptedIOException();
      }
    }
  }
}
