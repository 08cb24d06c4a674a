package dev.slipway.cli.fleet;

import dev.slipway.cli.output.Report;
import dev.slipway.cli.output.SlipwayCommand;
import dev.slipway.core.pki.Identity;
import dev.slipway.hosting.etcd.Etcd;
import dev.slipway.hosting.etcd.Rejoin;
import dev.slipway.local.Pki;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "rejoin",
    hidden = true,
    description =
        "Let a member of a hub's etcd that has lost its data join anew. The hub's pods run this.")
final class RejoinCommand extends SlipwayCommand {
  private static final Logger LOG = LoggerFactory.getLogger(RejoinCommand.class);

  /** etcd adds no member in the seconds after an election or a lost connection. */
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  @Parameters(paramLabel = "FOLDER", description = "etcd's data folder.")
  Path folder = Path.of("");

  @Option(names = "--peer-url", required = true, paramLabel = "URL", description = "This member's.")
  String peerUrl = "";

  @Option(
      names = "--endpoints",
      required = true,
      split = ",",
      paramLabel = "URL",
      description = "Where the members serve clients.")
  List<String> endpoints = new ArrayList<>();

  @Option(names = "--ca", required = true, paramLabel = "FILE", description = "etcd's CA.")
  Path authority = Path.of("");

  @Option(
      names = "--identity",
      required = true,
      paramLabel = "FILE",
      description = "A client's certificate and key.")
  Path identity = Path.of("");

  @Override
  protected boolean isService() {
    return true;
  }

  @Override
  protected int execute(Report report) throws IOException {
    Identity client =
        Pki.read(identity)
            .orElseThrow(() -> wrongUsage("--identity names no certificate with its key"));
    String trusted = Files.readString(authority);
    Rejoin rejoin =
        new Rejoin(
            folder,
            peerUrl,
            endpoints.stream().map(url -> new Etcd(url, trusted, client, "")).toList());
    if (rejoin.prepare(PATIENCE)) {
      LOG.warn("This member had lost its data. It joins anew, and gets a copy from the others.");
    }
    return 0;
  }
}
