package dev.slipway.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slipway.cli.output.CommandGroup;
import dev.slipway.cli.output.Dispatcher;
import dev.slipway.cli.output.Invocation;
import dev.slipway.core.json.Json;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.PrintStream;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** One command line, run inside the test's process. */
public record Run(int exitCode, String out, String err) {
  public static Run of(Map<String, String> environment, String... arguments) {
    return of(new Main(), environment, arguments);
  }

  public static Run of(CommandGroup root, Map<String, String> environment, String... arguments) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    Invocation invocation =
        new Invocation(
            environment,
            InputStream.nullInputStream(),
            new PrintStream(out, true, UTF_8),
            new PrintStream(err, true, UTF_8),
            0);
    int exitCode = Dispatcher.run(root, invocation, arguments);
    return new Run(exitCode, out.toString(UTF_8), err.toString(UTF_8));
  }

  public JsonNode json() {
    return Json.parse(out);
  }

  /** The codes of the findings in the JSON output. */
  public List<String> codes() {
    return Json.items(json().path("findings"))
        .map(finding -> Json.text(finding.path("code")))
        .toList();
  }
}
