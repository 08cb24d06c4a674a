package dev.slipway.core.download;

import dev.slipway.core.text.Sha256;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.function.IntConsumer;

/** Copies one file from a source, once. */
final class Transfer {
  private static final int BUFFER = 1 << 16;
  private static final int STEPS = 10;

  private Transfer() {}

  /**
   * Returns the SHA-256 of what was copied.
   *
   * @param percent hears of every tenth of a file whose length is known
   * @throws IOException only from writing; trouble with the source is {@link SourceUnavailable}
   */
  static String copy(Source source, String path, long limit, OutputStream out, IntConsumer percent)
      throws IOException {
    String place = source.locate(path);
    Source.Body body = reading(place, () -> source.open(path));
    MessageDigest digest = Sha256.digester();
    try (InputStream in = body.stream()) {
      long copied = 0;
      long told = 0;
      while (true) {
        byte[] chunk = reading(place, () -> in.readNBytes(BUFFER));
        if (chunk.length == 0) {
          return HexFormat.of().formatHex(digest.digest());
        }
        copied += chunk.length;
        if (copied > limit) {
          throw SourceUnavailable.unreachable(
              place, "it is larger than " + (limit >> 20) + " MiB", false);
        }
        digest.update(chunk);
        out.write(chunk);
        if (body.length() > 0 && copied * STEPS / body.length() > told) {
          told = copied * STEPS / body.length();
          percent.accept((int) (told * 100 / STEPS));
        }
      }
    }
  }

  private interface Read<T> {
    T get() throws IOException;
  }

  private static <T> T reading(String place, Read<T> read) {
    try {
      return read.get();
    } catch (IOException e) {
      throw SourceUnavailable.unreachable(place, e);
    }
  }
}
