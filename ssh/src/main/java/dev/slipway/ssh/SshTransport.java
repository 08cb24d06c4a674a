package dev.slipway.ssh;

import java.io.IOException;
import java.io.OutputStream;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.sshd.client.channel.ChannelExec;
import org.apache.sshd.client.channel.ClientChannel;
import org.apache.sshd.client.future.OpenFuture;
import org.apache.sshd.client.session.ClientSession;
import org.apache.sshd.common.SshConstants;
import org.apache.sshd.common.channel.exception.SshChannelOpenException;
import org.apache.sshd.common.session.ConnectionService;
import org.apache.sshd.common.util.buffer.Buffer;
import org.jspecify.annotations.Nullable;

/** An SSH connection on which the user has logged in. */
final class SshTransport implements Transport {
  private static final String KEEP_ALIVE = "keepalive@openssh.com";

  private final ClientSession session;
  private final Thread heartbeat;
  private final AtomicReference<@Nullable String> loss = new AtomicReference<>();

  SshTransport(ClientSession session, Heartbeat.Knock knock) {
    this.session = session;
    heartbeat = Thread.ofVirtual().unstarted(new Heartbeat(this::ping, knock, this::abandon));
    heartbeat.start();
    session.addCloseFutureListener(_ -> heartbeat.interrupt());
  }

  private void ping(Runnable answered) throws IOException {
    Buffer request = session.createBuffer(SshConstants.SSH_MSG_GLOBAL_REQUEST);
    request.putString(KEEP_ALIVE);
    request.putBoolean(true);
    session.request(request, KEEP_ALIVE, (_, _) -> answered.run());
  }

  @Override
  public String user() {
    return session.getUsername();
  }

  @Override
  public Command start(String commandLine, OutputStream out, OutputStream err)
      throws IOException, InterruptedException {
    ChannelExec channel;
    try {
      channel = session.createExecChannel(commandLine);
    } catch (IllegalStateException e) {
      throw new IOException("the connection is closing", e);
    }
    channel.setOut(out);
    channel.setErr(err);
    channel.addCloseFutureListener(
        _ -> {
          Quietly.close(out);
          Quietly.close(err);
        });
    open(channel, Heartbeat.LONGEST_SILENCE);
    OutputStream input = channel.getInvertedIn();
    return new Command() {
      @Override
      public OutputStream input() {
        return input;
      }

      @Override
      public void release() {
        channel.close(false);
      }
    };
  }

  @Override
  public Duplex connect(String address, int port, Duration timeout)
      throws IOException, InterruptedException {
    Tunnel tunnel = new Tunnel(address, port);
    try {
      session.getService(ConnectionService.class).registerChannel(tunnel);
    } catch (IllegalStateException e) {
      throw new IOException("the connection is closing", e);
    }
    open(tunnel, timeout);
    return tunnel.duplex();
  }

  private static void open(ClientChannel channel, Duration timeout)
      throws IOException, InterruptedException {
    OpenFuture opening = channel.open();
    channel.addCloseFutureListener(_ -> opening.setException(new IOException("it was closed")));
    boolean done = false;
    try {
      done = Futures.awaitDone(opening, timeout);
    } finally {
      if (!done) {
        // A channel has no number to close it by until the server has answered.
        opening.addListener(_ -> channel.close(false));
      }
    }
    if (!done) {
      throw new SocketTimeoutException("it does not answer");
    }
    if (opening.getException() instanceof SshChannelOpenException refusal) {
      throw new Declined(
          String.valueOf(refusal.getMessage()),
          refusal.getReasonCode() == SshConstants.SSH_OPEN_ADMINISTRATIVELY_PROHIBITED);
    }
    if (!opening.isOpened()) {
      throw new IOException("the connection is closing", opening.getException());
    }
  }

  @Override
  public Optional<String> loss() {
    return Optional.ofNullable(loss.get())
        .or(() -> session.isOpen() ? Optional.empty() : Optional.of("the other end closed it"));
  }

  private void abandon(String why) {
    loss.compareAndSet(null, why);
    session.close(true);
  }

  @Override
  public void close() {
    abandon("it was closed from this end");
  }
}
