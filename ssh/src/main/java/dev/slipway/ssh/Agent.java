package dev.slipway.ssh;

import java.io.DataInputStream;
import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.sshd.agent.common.AbstractAgentProxy;
import org.apache.sshd.common.util.buffer.Buffer;
import org.apache.sshd.common.util.buffer.ByteArrayBuffer;

/** The user's ssh-agent. MINA's own client for it needs a native library. */
final class Agent extends AbstractAgentProxy {
  private static final int LONGEST_REPLY = 256 << 10;

  private final String socket;
  private final Deadline deadline;

  Agent(String socket, Deadline deadline) {
    super(null);
    this.socket = socket;
    this.deadline = deadline;
  }

  @Override
  protected Buffer request(Buffer request) throws IOException {
    try (SocketChannel channel = SocketChannel.open(UnixDomainSocketAddress.of(socket))) {
      // Such a socket has no time-out, and a forwarded agent may be gone without a word.
      CompletableFuture.delayedExecutor(deadline.left().toMillis(), TimeUnit.MILLISECONDS)
          .execute(() -> Quietly.close(channel));
      Channels.newOutputStream(channel).write(request.getCompactData());
      DataInputStream reply = new DataInputStream(Channels.newInputStream(channel));
      int size = reply.readInt();
      if (size < 1 || size > LONGEST_REPLY) {
        throw new IOException("it does not answer like an agent");
      }
      return new ByteArrayBuffer(reply.readNBytes(size));
    }
  }

  @Override
  public boolean isOpen() {
    return true;
  }
}
