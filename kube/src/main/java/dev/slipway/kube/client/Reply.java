package dev.slipway.kube.client;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;
import okhttp3.Protocol;
import okhttp3.Request;
import okhttp3.Response;
import okhttp3.ResponseBody;
import okio.BufferedSource;
import okio.Okio;
import org.jspecify.annotations.Nullable;

/** An answer whose body has not been read yet. Close it. */
public final class Reply implements AutoCloseable {
  private final Response response;

  Reply(Response response) {
    this.response = response;
  }

  /** An answer that no server gave. */
  public static Reply of(int status, InputStream body) {
    return new Reply(
        new Response.Builder()
            .request(new Request.Builder().url("http://localhost/").build())
            .protocol(Protocol.HTTP_1_1)
            .code(status)
            .message("")
            .body(ResponseBody.create(Okio.buffer(Okio.source(body)), null, -1))
            .build());
  }

  public int status() {
    return response.code();
  }

  public List<String> headers(String name) {
    return response.headers(name);
  }

  public InputStream body() {
    return response.body().byteStream();
  }

  /** The body's next line, undecoded; null at its end. */
  byte @Nullable [] line() throws IOException {
    BufferedSource body = response.body().source();
    long end = body.indexOf((byte) '\n');
    if (end >= 0) {
      return body.readByteArray(end + 1);
    }
    return body.exhausted() ? null : body.readByteArray();
  }

  /** The connection itself, once the server has switched protocols. */
  public Optional<Duplex> upgraded() {
    return Optional.ofNullable(response.socket())
        .map(
            socket -> {
              socket.getSource().timeout().clearTimeout();
              socket.getSink().timeout().clearTimeout();
              return new Duplex(
                  Okio.buffer(socket.getSource()).inputStream(),
                  Okio.buffer(socket.getSink()).outputStream(),
                  socket::cancel);
            });
  }

  @Override
  public void close() {
    okio.Socket socket = response.socket();
    if (socket != null) {
      socket.cancel();
      // Only this takes the dead connection off the pool's books.
      Duplex.end(socket.getSink());
      Duplex.end(socket.getSource());
    }
    response.close();
  }
}
