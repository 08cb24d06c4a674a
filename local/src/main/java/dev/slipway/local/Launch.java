package dev.slipway.local;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/**
 * How to start one process. How long it lives is for the caller to arrange.
 *
 * @param environment all of its variables; it inherits none
 * @param log where its output is appended
 */
public record Launch(String name, List<String> command, Map<String, String> environment, Path log) {
  private static final int TAIL_BYTES = 16_384;
  private static final int TAIL_LINES = 10;
  private static final int LINE_WIDTH = 400;

  /** A builder that runs the command as the arguments of the wrapper. */
  public ProcessBuilder through(List<String> wrapper) {
    ProcessBuilder builder =
        new ProcessBuilder(Stream.concat(wrapper.stream(), command.stream()).toList())
            .directory(log.toFile().getParentFile())
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()));
    builder.environment().clear();
    builder.environment().putAll(environment);
    return builder;
  }

  /** The last lines of the log, as evidence of why the process ended. */
  public List<String> lastLines() {
    try (SeekableByteChannel file = Files.newByteChannel(log)) {
      ByteBuffer end = ByteBuffer.allocate(TAIL_BYTES);
      file.position(Math.max(0, file.size() - TAIL_BYTES)).read(end);
      List<String> lines =
          UTF_8
              .decode(end.flip())
              .toString()
              .lines()
              .filter(line -> !line.isBlank())
              .map(line -> line.substring(0, Math.min(line.length(), LINE_WIDTH)))
              .toList();
      return lines.subList(Math.max(0, lines.size() - TAIL_LINES), lines.size());
    } catch (IOException _) {
      return List.of();
    }
  }

  /** Whether the log ends in a failure to listen, which another port would mend. */
  public boolean lostItsPort() {
    return lastLines().stream()
        .anyMatch(line -> line.toLowerCase(Locale.ROOT).contains("address already in use"));
  }
}
