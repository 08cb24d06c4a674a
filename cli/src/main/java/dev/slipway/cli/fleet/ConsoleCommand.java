package dev.slipway.cli.fleet;

import dev.slipway.cli.door.HubChoice;
import dev.slipway.cli.output.Report;
import dev.slipway.cli.output.ReportingCommand;
import dev.slipway.console.Console;
import dev.slipway.console.watch.Viewpoint;
import dev.slipway.core.text.Prose;
import dev.slipway.doctor.way.Way;
import dev.slipway.kube.client.KubeClient;
import java.io.IOException;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CountDownLatch;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A top-level command, which is here because it chooses its hub as the fleet's commands do. */
@Command(name = "console", description = "Open a live, read-only page of the fleet, until stopped.")
public final class ConsoleCommand extends ReportingCommand {
  private static final int HIGHEST_PORT = 65_535;

  @Mixin HubOptions hubOptions = new HubOptions();

  @Option(
      names = {"-n", "--namespace"},
      paramLabel = "NAME",
      description = "Only this namespace. Repeatable. Default: all that you may see.")
  Set<String> namespaces = new TreeSet<>();

  @Option(
      names = "--port",
      paramLabel = "PORT",
      description = "The port on 127.0.0.1. Default: any that is free.")
  int port;

  @Option(names = "--no-browser", description = "Only print the address.")
  boolean noBrowser;

  @Override
  protected void run(Report report) throws IOException, InterruptedException {
    checkUsage();
    HubChoice choice = hubOptions.choice(environment());
    Viewpoint viewpoint =
        new Viewpoint(choice.context(), Set.copyOf(namespaces), choice.namespace());
    try (KubeClient hub = choice.connect();
        Console console = Console.start(hub, viewpoint, Way.of(environment()), port);
        Browser browser = new Browser(environment(), invocation().home())) {
      if (!noBrowser) {
        browser.open(console.url()).ifPresent(report::add);
      }
      // Lines and fields, unlike notes and findings, stay out of the log.
      report.field("url", console.url().reveal());
      report.line(console.url().reveal());
      report.note(
          "The console runs until you press Ctrl-C. Whoever has its address sees what you may see.");
      report.finishEarly();
      new CountDownLatch(1).await();
    }
  }

  private void checkUsage() {
    if (port < 0 || port > HIGHEST_PORT) {
      throw wrongUsage("--port takes a number from 0 to " + HIGHEST_PORT);
    }
    for (String namespace : namespaces) {
      if (!namespace.matches("[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?")) {
        throw wrongUsage("No namespace can be called " + Prose.quote(namespace));
      }
    }
  }
}
