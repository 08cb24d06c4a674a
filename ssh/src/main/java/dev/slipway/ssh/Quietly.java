package dev.slipway.ssh;

import java.io.Closeable;
import java.io.IOException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Closes what is of no more use, where failing to do so changes nothing. */
final class Quietly {
  private static final Logger LOG = LoggerFactory.getLogger(Quietly.class);

  private Quietly() {}

  static void close(Closeable unused) {
    try {
      unused.close();
    } catch (IOException e) {
      LOG.debug("Could not close {}: {}", unused, e.toString());
    }
  }
}
