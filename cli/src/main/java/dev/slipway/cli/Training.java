package dev.slipway.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slipway.cli.output.Invocation;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.List;
import java.util.Map;

/**
 * Runs usual commands while the JVM notes their classes for the start-up cache. They need no
 * network, and keep to a home of their own.
 */
public final class Training {
  private Training() {}

  /** Takes a scratch folder, and then files and folders to check. */
  public static void main(String[] arguments) {
    PrintStream nowhere = new PrintStream(OutputStream.nullOutputStream(), true, UTF_8);
    Invocation invocation =
        new Invocation(
            Map.of("HOME", arguments[0]), InputStream.nullInputStream(), nowhere, nowhere, 0);
    for (String path : List.of(arguments).subList(1, arguments.length)) {
      Main.run(invocation, "check", "-f", path);
    }
    Main.run(invocation, "status", "-o", "json");
    Main.run(invocation, "--version");
    Main.run(invocation, "--help");
    System.exit(0);
  }
}
