package dev.slipway.doctor;

import dev.slipway.doctor.evidence.Evidence;
import dev.slipway.doctor.gather.Recording;
import dev.slipway.testing.FaultCase;
import java.io.IOException;
import java.io.UncheckedIOException;

/** The evidence that was saved with each family of faults. */
public final class Recordings {
  private Recordings() {}

  public static Evidence of(String family) {
    try {
      return Recording.load(FaultCase.folder().resolve(family).resolve("recording.json.gz"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
