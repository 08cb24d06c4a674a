package dev.slipway.localfleet.program;

import java.io.IOException;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What the background programs have in common. */
final class Background {
  private static final Logger LOG = LoggerFactory.getLogger(Background.class);

  @FunctionalInterface
  interface Start {
    void with(Map<String, String> flags) throws IOException, InterruptedException;
  }

  private Background() {}

  /**
   * Starts a program from its {@code --name=value} arguments and keeps it alive. All its state is
   * in API servers, so a signal may end it at any moment.
   *
   * @return the exit code, and only if the start failed
   */
  static int run(String[] arguments, Start start) {
    try {
      start.with(
          Stream.of(arguments)
              .map(argument -> argument.substring("--".length()).split("=", 2))
              .collect(Collectors.toMap(flag -> flag[0], flag -> flag[1])));
      LOG.info("started");
      new CountDownLatch(1).await();
    } catch (IOException | InterruptedException | RuntimeException e) {
      LOG.error("the start failed", e);
      // Once more, since `up` shows the last lines of the log.
      Stream.<Throwable>iterate(e, Objects::nonNull, Throwable::getCause)
          .forEach(cause -> LOG.error("cause: {}", cause.getMessage()));
    }
    return 1;
  }
}
