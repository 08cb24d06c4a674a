package dev.slipway.kube.client;

import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.Resource;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import okhttp3.Response;
import okhttp3.WebSocket;
import okhttp3.WebSocketListener;
import okio.ByteString;
import org.jspecify.annotations.Nullable;

/**
 * One connection to a pod, over a WebSocket to its API server. Each message starts with the number
 * of its channel, data or errors, and the first on each channel only names the port.
 */
final class PortForward extends WebSocketListener {
  private static final byte DATA = 0;
  private static final int NORMAL_CLOSURE = 1000;

  /** OkHttp ends a WebSocket whose queue overflows, and never blocks its sender. */
  private static final long LONGEST_QUEUE = 1 << 20;

  private final Transport transport;
  private final Socket connection;
  private final Set<Byte> greeted = new HashSet<>();
  private final CountDownLatch ended = new CountDownLatch(1);
  private volatile @Nullable ApiException failure;

  PortForward(Transport transport, Socket connection) {
    this.transport = transport;
    this.connection = connection;
  }

  void run(Key pod, int port) throws InterruptedException {
    Call call =
        Call.get(Paths.object(Resource.PODS, pod) + "/portforward?ports=" + port)
            .header("Accept", "*/*")
            .header("Sec-WebSocket-Protocol", "v4.channel.k8s.io");
    WebSocket socket = transport.upgrade(call, this);
    Thread sender = Thread.startVirtualThread(() -> send(socket));
    try {
      ended.await();
    } finally {
      sender.interrupt();
      socket.cancel();
    }
    ApiException cause = failure;
    if (cause != null) {
      throw cause;
    }
  }

  private void send(WebSocket socket) {
    byte[] message = new byte[32 << 10];
    try {
      InputStream in = connection.getInputStream();
      for (int count = in.read(message, 1, message.length - 1);
          count >= 0;
          count = in.read(message, 1, message.length - 1)) {
        while (socket.queueSize() > LONGEST_QUEUE && ended.getCount() > 0) {
          LockSupport.parkNanos(1_000_000);
        }
        socket.send(ByteString.of(message, 0, count + 1));
      }
      socket.close(NORMAL_CLOSURE, null);
    } catch (IOException _) {
      ended.countDown();
    }
  }

  @Override
  public void onMessage(WebSocket socket, ByteString message) {
    if (message.size() == 0 || greeted.add(message.getByte(0))) {
      return;
    }
    if (message.getByte(0) != DATA) {
      failure = new ApiException(502, "", message.substring(1).utf8(), null);
      ended.countDown();
      return;
    }
    try {
      message.substring(1).write(connection.getOutputStream());
    } catch (IOException _) {
      ended.countDown();
    }
  }

  @Override
  public void onClosing(WebSocket socket, int code, String reason) {
    ended.countDown();
  }

  @Override
  public void onFailure(WebSocket socket, Throwable thrown, @Nullable Response response) {
    // Once it is open, a runtime may end it by hanging up.
    if (greeted.isEmpty() && ended.getCount() > 0) {
      try {
        failure =
            response == null
                ? transport.unreachable(
                    thrown instanceof IOException e ? e : new IOException(thrown))
                : KubeClient.refusal(response.code(), response.peekBody(1 << 16).string());
      } catch (IOException e) {
        failure = transport.unreachable(e);
      }
    }
    ended.countDown();
  }
}
