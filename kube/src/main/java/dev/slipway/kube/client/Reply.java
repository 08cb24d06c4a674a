package dev.slipway.kube.client;

import java.io.InputStream;
import java.util.List;
import okhttp3.Response;

/** An answer whose body has not been read yet. Close it. */
public final class Reply implements AutoCloseable {
  private final Response response;

  Reply(Response response) {
    this.response = response;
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

  @Override
  public void close() {
    response.close();
  }
}
