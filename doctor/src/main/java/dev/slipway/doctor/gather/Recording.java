package dev.slipway.doctor.gather;

import dev.slipway.core.state.AtomicFiles;
import dev.slipway.core.state.Format;
import dev.slipway.doctor.evidence.Evidence;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/** Evidence in a file. */
public final class Recording {
  private static final Format<Evidence> FORMAT = Format.of("doctor-evidence", Evidence.class);

  private Recording() {}

  public static void save(Evidence evidence, Path file) throws IOException {
    AtomicFiles.write(
        file,
        out -> {
          GZIPOutputStream packed = new GZIPOutputStream(out);
          packed.write(FORMAT.encode(evidence));
          packed.finish();
        });
  }

  public static Evidence load(Path file) throws IOException {
    try (InputStream in = new GZIPInputStream(Files.newInputStream(file))) {
      return FORMAT.decode(in.readAllBytes(), file.toString());
    }
  }
}
